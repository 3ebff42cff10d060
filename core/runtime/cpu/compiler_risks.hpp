// Finds the patterns in a kernel that g++ or clang++ is known to miscompile, so that a safer variant can be chosen.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

/// Returns whether a*b - c could share a vector with a*b + c. g++ contracts that pair into an FMA despite
/// -ffp-contract=off: version 12.2 on x86, and others too on Arm. In doubt, the answer is true.
bool risks_fma_contraction(const function& body, const function& combine);

/// Returns whether two doubles in one vector could be converted to float and back, a rounding that g++ 12.2 drops. In
/// doubt, the answer is true.
bool risks_lost_rounding(const function& body);

/// Returns whether the result of an fma is negated. g++'s vectoriser then gives a zero result the wrong sign.
bool negates_fma(const function& code);

/// Returns whether `omp simd` could reorder two accesses to one element within an iteration. A vectoriser merges a[2*i]
/// and a[2*i + 1] into one access, and under that pragma ignores an a[k] between them. In doubt, the answer is true.
bool risks_reordering(const function& body, bool aliased);
/// Returns whether an element is accessed again after a store to it, in a loop that also accesses its neighbours. Under
/// `omp simd`, clang merges such accesses across the store.
bool risks_lost_store(const function& body);

} // namespace orime::detail::ir
