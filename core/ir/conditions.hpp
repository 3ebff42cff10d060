// Finds an & between an integer and a condition, where the author meant &&.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

/// Marks a `convert` that is C++'s implicit promotion of a condition in &, | or ^, and not a cast in the kernel.
inline constexpr std::uint8_t promoted_mark = 4;

/// Throws kernel_error if & combines a condition with an integer that may be even and nonzero, as in
/// `flags & (i == 0)`. The types alone cannot show this, because `(a < b) & (c < d)` is an int as well.
void refuse_integer_and_condition(const function& code);

} // namespace orime::detail::ir
