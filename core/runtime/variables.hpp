// A graph or a kept loop names variables, as a lambda that captures by reference does. They may since have been
// swapped, moved or assigned. Callers hold the runtime's lock.
#pragma once

#include "core/runtime/recording.hpp"

#include <optional>

namespace orime::detail {

/// The step with the memory that its arrays and containers hold now, or nothing if that is what it has. The step has
/// been traced. Throws input_error if one of them has changed its size.
std::optional<step> follow_variables(const step& work);

/// The same for a swap.
exchange follow_variables(const exchange& both);

} // namespace orime::detail
