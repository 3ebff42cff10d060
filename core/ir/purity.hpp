// Proves from a function's machine code that it reads no mutable global state. Such a kernel always gives the same
// trace, so a launch need not trace it again. This only saves time: without a proof, every launch traces the kernel.
#pragma once

#include <cstdint>
#include <set>

namespace orime::detail::ir {

/// Returns true only if neither the function nor its callees refer to writable or thread-local memory, other than
/// through arguments or the tracer. The function must have run once. Only position-independent x86-64 code can be
/// proved pure.
[[nodiscard]] bool is_provably_pure(const void* function);

/// Returns the addresses of the globals that the function and its direct callees name. Each may be up to four bytes
/// low.
[[nodiscard]] std::set<std::uintptr_t> variables_named_by(const void* function);

/// Returns whether this is one of the functions in orime::detail::trace. It is defined in trace.cpp.
[[nodiscard]] bool is_tracer_function(const void* function);

} // namespace orime::detail::ir
