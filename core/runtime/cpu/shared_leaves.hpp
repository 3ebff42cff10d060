// Lets several threads share one leaf of a reduction, so that a few slow items can use them all. The lanes of a leaf
// are independent until they are joined, so the bits do not change.
#pragma once

#include "core/ir/traced_kernel.hpp"
#include "core/runtime/device/launch.hpp"

namespace orime::detail {

/// Returns the launch that computes a reduction's leaves, in which a unit is one lane of one leaf. The `fused` loops
/// run before it, on the same items. `args` ends in the lane_window.
host_launch plan_lanes(std::vector<host_launch> fused, native_function function, const traced_kernel& kernel,
                       std::vector<kernel_arg> args);

} // namespace orime::detail
