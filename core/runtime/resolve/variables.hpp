// Finds the memory of the variables that a graph or a stored loop refers to, as a lambda that captures by reference
// does. They may since have been swapped, moved or assigned.
#pragma once

#include "core/runtime/resolve/resolved_loop.hpp"

namespace orime::detail {

/// Gives the operands the memory that their arrays and containers hold now. The loop's kernel must be set.
/// Throws input_error if one of them has changed its size.
void follow_variables(resolved_loop& work);

} // namespace orime::detail
