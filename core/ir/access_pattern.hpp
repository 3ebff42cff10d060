// How a kernel walks through one of its arrays, which is what `automatic` chooses a layout from.
#pragma once

#include "core/ir/function.hpp"

#include <orime/device.hpp>

namespace orime::detail::ir {

/// How one index changes between accesses that are neighbours: those of adjacent lanes on a GPU, and those of
/// successive passes of the innermost loop on a CPU.
struct index_motion {
    enum class kind {
        constant,  ///< A literal: `value`.
        slow,      ///< Not at all.
        inner,     ///< Only with a sequential loop, which is taken to cover the dimension.
        stepping,  ///< By about one.
        scattered, ///< In no order. Equal values of `value` mean the same expression.
    };

    kind how;
    std::int64_t value = 0;

    friend auto operator<=>(const index_motion&, const index_motion&) = default;
};

/// The accesses whose indices move alike.
struct access_site {
    std::vector<index_motion> indices;
    bool in_loop; ///< An index changes with a sequential loop.
    field_set read = {};
    field_set written = {};
};

using access_pattern = std::vector<access_site>;

/// `lane_parameter` is the loop's last index. In a gang, the lane's last index takes its place.
access_pattern find_access_pattern(const function& body, int array, int lane_parameter, device_kind kind);

} // namespace orime::detail::ir
