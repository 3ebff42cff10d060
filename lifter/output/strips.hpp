// clang vectorises only innermost loops. So where all items make the same trips through a kernel's own loops, this
// moves the loop over a strip of items inside those, in the form of a gang's `each`.
#pragma once

#include "core/ir/function.hpp"

#include <optional>

namespace orime::lifter {

/// In the result, the position and the last index are those of the strip's first item. Returns nothing if the kernel
/// has no such loops, or if neighbouring items would not access neighbouring elements in them.
std::optional<detail::ir::function> to_strips(const detail::ir::function& body, int rank);

} // namespace orime::lifter
