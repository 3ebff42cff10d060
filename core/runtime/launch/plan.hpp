// Has the device's planner turn bound loops into launches. This is the fourth step of a launch.
#pragma once

#include "core/runtime/bind/binding.hpp"

namespace orime::detail {

/// The planner may fuse neighbouring loops, and may consume their arguments. For `guard`, see command_queue::prepare.
plan make_plan(device_state& device, std::span<bound_loop> loops, kernel_arg guard = {});

} // namespace orime::detail
