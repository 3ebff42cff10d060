// Caches the kernels that one device has compiled, by their kernel key, so that a launch hashes no source text.
#pragma once

#include "core/lowering/kernel_key.hpp"
#include "core/runtime/bind/binding.hpp"

#include <set>

namespace orime::detail {

class kernel_table {
public:
    explicit kernel_table(device_state& device) : device_(device) {}

    /// A new kernel is lowered, named after the loop `named` if there is one, and compiled without the lock.
    program& find_or_build(const kernel_key& key, const loop_request* named);
    [[nodiscard]] const std::map<kernel_key, std::unique_ptr<program>>& all() const { return kernels_; }

    /// Returns the arguments to compile into a loop as constants. Index arithmetic in several dimensions can cost a GPU
    /// more than its memory accesses, unless the extents are constants. That takes a kernel for each shape, so it is
    /// done only for large loops, and for their first few shapes.
    std::map<int, std::uint64_t> find_constants(const bound_loop& work);

private:
    program& build(const kernel_key& key, const ir::kernel& lowered);

    device_state& device_;
    std::map<kernel_key, std::unique_ptr<program>> kernels_;
    std::map<const traced_kernel*, std::set<std::map<int, std::uint64_t>>> shapes_;
};

} // namespace orime::detail
