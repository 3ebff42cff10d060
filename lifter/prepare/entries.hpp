// Finds the ordinary kernels of a file, by the calls that orime/detail/ordinary_kernel.hpp has left for the lifter.
#pragma once

#include "lifter/llvm/api.hpp"

#include <array>
#include <vector>

namespace orime::lifter {

/// It has the values of orime::detail::kernel_role.
enum class kernel_role { loop, reduction, scan };

struct kernel_entry {
    llvm::value call; ///< It is in the host's module, and is to be replaced by the result.
    /// These name functions, so that they can be found in a copy of the module.
    std::string body;
    std::string combine;
    llvm::type closure;
    llvm::type result;
    kernel_role role;
    bool is_stepped;
    int gang_rank;
    unsigned signed_indices;
    std::array<int, 3> gang_extents; ///< The slowest is first. One that only the launch knows is 0.
};

std::vector<kernel_entry> find_entries(llvm::module host);

} // namespace orime::lifter
