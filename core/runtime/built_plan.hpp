// Turns steps into launches for a device that builds its kernels. Callers hold the runtime's lock.
#pragma once

#include "core/runtime/plan.hpp"

namespace orime::detail {

/// For steps that can be one kernel. For `guard`, see backend::prepare.
void plan_built(device_state& device, std::span<const bound_step> steps, slot guard, plan& result);
launch plan_built_conversion(device_state& device, const conversion& job);

/// The room in which a scan's tiles leave their sums.
std::size_t scan_scratch_bytes(const bound_step& scan);

} // namespace orime::detail
