// Finds what a kernel does in vain, because its author expected an effect that a kernel cannot have.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

/// Throws kernel_error for an orime::when whose arms record nothing, and for an assignment to an argument that
/// nothing reads. It takes a trace as it was recorded.
void refuse_lost_effects(const function& trace, int first_argument);

} // namespace orime::detail::ir
