// Finds code whose author expected a side effect that a kernel cannot have.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

/// Throws kernel_error for an orime::when whose branches record nothing, and for an assignment to an argument that
/// nothing reads. `trace` must not have been simplified.
void refuse_lost_effects(const function& trace, int first_argument);

} // namespace orime::detail::ir
