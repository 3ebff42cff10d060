// What can be learnt about the values of a function.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

/// Which values are the target of an `assign`.
per_value<bool> find_variables(const function& code);

/// For each opener, its `end`.
per_value<value_id> find_ends(const function& code);

per_value<int> count_uses(const function& code);

/// Each value, or for an access its index, for arbitrary inputs that `seed` chooses. Sums and products are real ones,
/// and the rest is hashed, so equal expressions have equal samples.
per_value<std::uint64_t> sample_values(const function& code, std::uint64_t seed);

} // namespace orime::detail::ir
