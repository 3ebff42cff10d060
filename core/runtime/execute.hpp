// Runs one step at once. Callers hold the runtime's lock.
#pragma once

#include <orime/detail/step.hpp>

namespace orime::detail {

/// Traces the step's kernel if that has not been done. Throws kernel_error, naming the loop, if it is refused.
void require_traced(const step& work);
/// The same, as part of a launch: see traced_kernel::count_launch.
void count_launch(const step& work);

/// The device that the step names, else the default, or for one that follows its data, where that is: maybe nowhere.
device_state* device_of(const step& work);

void execute(const step& work, device_state* device);

} // namespace orime::detail
