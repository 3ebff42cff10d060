// Runs one step at once. Callers hold the runtime's lock.
#pragma once

#include <orime/detail/step.hpp>

#include <optional>

namespace orime::detail {

/// Traces the step's kernel anew, and follows its variables. Gives another step if they now hold other memory.
/// Throws for a kernel that is refused, and for a variable of another size.
std::optional<step> bring_up_to_date(const step& work);

/// The device that the step names, else the default, or for one that follows its data, where that is: maybe nowhere.
device_state* device_of(const step& work);

/// The step is up to date.
void execute(const step& work, device_state* device);

} // namespace orime::detail
