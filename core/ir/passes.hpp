// What the core learns from, and removes from, a function.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

void rename_operands(statement& user, const per_value<value_id>& names);

/// Which values are the target of an `assign`.
per_value<bool> find_variables(const function& code);

/// For each opener, its `end`.
per_value<value_id> find_ends(const function& code);

per_value<int> count_uses(const function& code);

/// Throws kernel_error for a use of lanes or workers that would differ between a GPU and a CPU.
void check_gang_rules(const function& code);

/// Drops needless copies and unused values, and marks which parameters are read and written.
function simplify(const function& code);

/// simplify(), and also drops assignments and arithmetic that only make a printed source longer.
function tidy(const function& code);

/// Makes the loads that would be the same in every pass of the first `forever` once, before it. That loop must run,
/// simplify() must have marked the written arrays, and no others may share their memory.
function hoist_loads(const function& code);

/// Drops the parameters that simplify() found unused.
function drop_unused_parameters(function code);

/// Each value, or for an access its index, for arbitrary inputs that `seed` chooses. Sums and products are real ones,
/// and the rest is hashed, so equal expressions have equal samples.
per_value<std::uint64_t> sample_values(const function& code, std::uint64_t seed);

/// Whether a*b - c could stand beside a*b + c, the pattern that g++ 12.2 fuses against orders. It errs towards yes.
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
