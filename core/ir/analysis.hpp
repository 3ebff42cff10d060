// Small analyses that the checks and the passes share.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

/// Marks the values that are the target of an `assign`.
per_value<bool> find_variables(const function& code);

/// Maps each statement that opens a body to the `end` that closes it.
per_value<value_id> find_ends(const function& code);

per_value<int> count_uses(const function& code);

/// Evaluates each value, or the index of each access, on pseudo-random inputs that `seed` chooses. Sums and products
/// are computed and all else is hashed, so expressions that are algebraically equal get equal samples.
per_value<std::uint64_t> sample_values(const function& code, std::uint64_t seed);

} // namespace orime::detail::ir
