// The patterns in a kernel that g++ or clang++ is known to compile wrongly.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

/// Whether a*b - c could stand beside a*b + c, the pattern that g++ fuses against orders: on x86 in version 12.2, and
/// on Arm in others too. It errs towards yes.
bool invites_fusion(const function& body, const function& combine);

/// Whether two doubles could go to float and back side by side, which g++ 12.2 leaves out. It errs towards yes.
bool invites_lost_rounding(const function& body);

/// Whether the result of an fma changes its sign, which g++'s vectoriser gets wrong where that result is zero.
bool negates_fma(const function& code);

/// Whether `omp simd` could change the order of two accesses to one element within an iteration. A vectoriser joins
/// a[2*i] and a[2*i + 1] into one access, and under that pragma ignores an a[k] between them. It errs towards yes.
bool invites_reordering(const function& body, bool aliased);
/// Under `omp simd`, clang joins neighbouring accesses even across a store to the very same number.
bool returns_to_store_among_neighbours(const function& body);

} // namespace orime::detail::ir
