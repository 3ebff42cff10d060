// Runs the arithmetic probe of each of the program's source files: see arithmetic_probe.hpp.
#pragma once

namespace orime::detail {

/// Throws kernel_error, naming the file and the flag, if a file's compiler flags change floating-point results.
void require_exact_arithmetic();

} // namespace orime::detail
