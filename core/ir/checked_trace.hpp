// Traces a kernel, and refuses it if its plain C++ variables depend on its conditions or loops.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

inline constexpr std::size_t max_traced_statements = 100'000;

/// Traces the kernel once, without checks.
function trace_once(void (*traced_form)());

/// Returns whether tracing the kernel now gives the same statements as `trace`.
[[nodiscard]] bool matches_trace(void (*traced_form)(), const function& trace);

/// Traces the kernel repeatedly, also with bodies skipped or repeated, and throws kernel_error if the traces differ.
function checked_trace(void (*traced_form)());

} // namespace orime::detail::ir
