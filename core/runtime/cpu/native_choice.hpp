// Chooses among the native variants of a kernel.
#pragma once

#include "core/ir/traced_kernel.hpp"

namespace orime::detail {

struct native_choice {
    using by_addressing = std::array<native_function, 4>;
    by_addressing apart = {};
    by_addressing aliased = {}; ///< These serve when a written array overlaps another.
};

/// Returns the widest variants that keep the kernel's bits.
native_choice choose_native_variants(const traced_kernel& kernel);

} // namespace orime::detail
