// Finds the machine code of the program's own functions.
#pragma once

#include <cstdint>
#include <span>

namespace orime::detail {

/// Returns the function that contains this address, according to the unwind tables. It is empty if they do not say.
std::span<const std::uint8_t> function_around(const void* place);

/// Returns whether that function starts as one that is called does, with nothing on the stack. The cold part of a
/// function that has a frame is listed as a function too, but starts with that frame.
bool starts_without_frame(const void* place);

} // namespace orime::detail
