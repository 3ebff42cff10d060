// Builds the kernel key and the arguments of one kernel that runs one or more loops.
#pragma once

#include "core/lowering/kernel_key.hpp"
#include "core/runtime/bind/binding.hpp"

namespace orime::detail {

struct joint_launch {
    /// Each loop must have its scratch arguments already. For `guard`, see command_queue::prepare.
    joint_launch(std::span<const bound_loop> loops, kernel_arg guard);

    kernel_key key{.what = kernel_key::phase::scalars, .kernels = {}};
    std::vector<kernel_arg> args;
};

/// Picks the kernel's own arguments from those of its loops.
kernel_launch launch_of(program& built, std::int64_t groups, const std::vector<kernel_arg>& args,
                        std::vector<kernel_arg> room = {});

/// Returns whether one kernel can take the parameters of all these loops. In doubt, the answer is false.
bool fit_in_parameters(const device_traits& traits, std::span<const bound_loop> loops);

} // namespace orime::detail
