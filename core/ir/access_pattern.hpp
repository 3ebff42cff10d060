// Finds how a kernel's accesses move through one array. The `automatic` layout is chosen from this pattern.
#pragma once

#include "core/ir/function.hpp"

#include <orime/device.hpp>

namespace orime::detail::ir {

/// How one index changes between neighbouring accesses: those of adjacent lanes on a GPU, and those of successive
/// iterations of the innermost loop on a CPU.
struct index_stride {
    enum class kind {
        constant,   ///< The index is the literal `value`.
        uniform,    ///< Neighbours have the same index.
        inner,      ///< Only a sequential loop changes it, and is assumed to cover the dimension.
        contiguous, ///< It changes by about one, so the accesses coalesce.
        scattered,  ///< It is a gather or a scatter. Equal expressions have the same `value`.
    };

    kind how;
    std::int64_t value = 0;

    friend auto operator<=>(const index_stride&, const index_stride&) = default;
};

/// All accesses to an array whose indices move in the same way.
struct access_site {
    std::vector<index_stride> indices;
    bool in_loop; ///< An index changes with a sequential loop.
    field_set read = {};
    field_set written = {};
};

using access_pattern = std::vector<access_site>;

/// `lane_parameter` is the loop's last index, which differs between adjacent lanes. A gang uses its lane's last index.
access_pattern find_access_pattern(const function& body, int array, int lane_parameter, device_kind kind);

} // namespace orime::detail::ir
