// Runs a small graph as one kernel, where launches would cost more than its loops. Callers hold the runtime's lock.
#pragma once

#include "core/runtime/binding.hpp"

namespace orime::detail {

/// Null unless the steps suit it. They are whole passes, each ending in the step that writes `guard`. One run of the
/// sequence repeats them until the guard forbids it, or for many rounds.
std::unique_ptr<sequence> plan_resident(device_state& device, std::vector<bound_step> steps, slot guard);

} // namespace orime::detail
