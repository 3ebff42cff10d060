// Finds the patterns in a kernel that g++ or clang++ is known to miscompile, so that a safer variant can be chosen.
#pragma once

#include "core/ir/function.hpp"

#include <string_view>

namespace orime::detail::ir {

/// Returns whether a*b - c could share a vector with a*b + c. g++ contracts that pair into an FMA despite
/// -ffp-contract=off: version 12.2 on x86, and others too on Arm. In doubt, the answer is true.
bool risks_fma_contraction(const function& body, const function& combine, int rank);

/// Returns whether two doubles in one vector could be converted to float and back, a rounding that g++ 12.2 drops. In
/// doubt, the answer is true.
bool risks_lost_rounding(const function& body, int rank);

/// Returns whether the result of an fma is negated. g++'s vectoriser then gives a zero result the wrong sign.
bool negates_fma(const function& code);

/// Returns why the items must not run under `omp simd`, or nothing. `aliased` says that a written array overlaps
/// another. In doubt, there is a reason.
std::string_view reason_to_keep_order(const function& body, bool aliased, bool by_clang);

} // namespace orime::detail::ir
