// Judges the probes that the program's files carry: see arithmetic_probe.hpp.
#pragma once

namespace orime::detail {

/// Throws kernel_error, which names the file and the flag, if one was compiled so that its arithmetic has other bits.
void require_exact_arithmetic();

} // namespace orime::detail
