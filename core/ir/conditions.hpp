// Finds an & that joins a number and a condition as if it were &&.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

/// On a `convert`: it is C++'s own promotion of a condition in &, | or ^, and no cast that the kernel asked for.
inline constexpr std::uint8_t promoted_mark = 4;

/// Throws kernel_error if & joins a condition and an integer that may be even but not 0, as in `flags & (i == 0)`.
/// Types cannot tell: `(a < b) & (c < d)` is an int as well.
void refuse_and_of_number(const function& code);

} // namespace orime::detail::ir
