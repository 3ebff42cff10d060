// Finds out whether the compiler has vectorised a kernel that it was asked to, for ORIME_EXPLAIN.
#pragma once

#include "core/ir/traced_kernel.hpp"

#include <string_view>

namespace orime::detail {

/// Returns why `function`, which is a vector variant of the kernel, runs its items one at a time after all. Returns
/// nothing if it is vectorised.
std::string_view why_compiled_as_scalar(const traced_kernel& kernel, native_function function);

} // namespace orime::detail
