// Resolves a loop, which is the first step of a launch: it works out what the user's call means at this moment.
#pragma once

#include "core/runtime/resolve/resolved_loop.hpp"

namespace orime::detail {

/// Traces the kernel if that is needed, counts the iterations, and finds the memory that each variable holds now.
/// Throws kernel_error for a kernel that is refused, and input_error for extents or operands that make no sense.
resolved_loop resolve(loop_request&& request);

/// Finds that memory again for a recorded loop, whose variables may have changed since `loop` was resolved.
void resolve_operands_again(resolved_loop& loop, const loop_request& recorded);

/// Returns the device that the loop names, or else the default. A loop that follows its data runs where that data is,
/// and gets null if no device has used it.
device_state* device_of(const resolved_loop& loop);

} // namespace orime::detail
