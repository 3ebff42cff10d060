// Proves from a function's machine code that it cannot see a variable that changes. Such a kernel gives the same trace
// every time, so its launches need not trace it again. It is only a saving: where it fails, they do.
#pragma once

namespace orime::detail::ir {

/// True only if neither the function nor any that it may call refers to writable or thread-local memory, other than
/// through its arguments or the tracer. The function must have run once. It knows position-independent code for x86-64.
[[nodiscard]] bool is_provably_pure(const void* function);

/// Whether this is one of the functions in orime::detail::trace. Defined in trace.cpp.
[[nodiscard]] bool is_tracer_function(const void* function);

} // namespace orime::detail::ir
