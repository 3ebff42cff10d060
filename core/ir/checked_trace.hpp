// Tracing that refuses a kernel whose plain C++ variables depend on its conditions or loops.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

inline constexpr std::size_t max_traced_statements = 100'000;

/// Runs the symbolic form once.
function trace_once(void (*symbolic_form)());

/// Whether the symbolic form, run now, makes the statements of this trace.
[[nodiscard]] bool repeats(void (*symbolic_form)(), const function& trace);

/// Runs it again as it is, and with bodies skipped or repeated, and throws kernel_error if anything else changes.
function checked_trace(void (*symbolic_form)());

} // namespace orime::detail::ir
