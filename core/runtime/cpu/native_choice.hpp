// Chooses among the native variants of a kernel.
#pragma once

#include "core/ir/traced_kernel.hpp"

namespace orime::detail {

struct native_choice {
    std::array<native_function, 4> functions = {}; ///< It is indexed by `addressing`.
    std::string_view why_scalar;                   ///< It is empty unless vectors would put the kernel's bits at risk.
};

/// Returns the widest variants that keep the kernel's bits. `aliased` says that a written array overlaps another.
native_choice choose_native_variants(const traced_kernel& kernel, bool aliased);

} // namespace orime::detail
