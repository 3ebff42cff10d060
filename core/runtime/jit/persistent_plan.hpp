// Runs a small graph as one persistent kernel, where launches would cost more than its loops.
#pragma once

#include "core/runtime/bind/binding.hpp"
#include "core/runtime/jit/kernel_table.hpp"

namespace orime::detail {

/// See planner::plan_persistent. It leaves the launch and its scratch memory in `result`.
std::unique_ptr<sequence> plan_persistent_kernel(device_state& device, kernel_table& kernels,
                                                 std::vector<bound_loop> loops, kernel_arg guard, plan& result);

} // namespace orime::detail
