// Chooses the kernels and the grids of groups that run a loop, a reduction, a scan or a conversion.
#pragma once

#include "core/runtime/jit/kernel_table.hpp"

namespace orime::detail {

/// Plans loops that fit in one kernel. For `guard`, see command_queue::prepare.
void plan_grids(device_state& device, kernel_table& kernels, std::span<const bound_loop> loops, kernel_arg guard,
                plan& result);
kernel_launch plan_conversion_grid(kernel_table& kernels, const conversion& job);

/// Returns the size of the scratch memory in which a scan's tiles store their sums.
std::size_t scan_scratch_bytes(const bound_loop& scan);

} // namespace orime::detail
