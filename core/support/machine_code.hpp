// Finds the machine code of the program's own functions.
#pragma once

#include <cstdint>
#include <span>

namespace orime::detail {

/// Returns the function that contains this address, according to the unwind tables. It is empty if they do not say.
std::span<const std::uint8_t> function_around(const void* place);

} // namespace orime::detail
