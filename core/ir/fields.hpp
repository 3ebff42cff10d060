// Finds which record fields a function accesses, and which copies of records a store makes stale.
#pragma once

#include "core/ir/function.hpp"

#include <set>
#include <utility>

namespace orime::detail::ir {

/// Returns the fields that a load or a store may touch. An array of numbers has one field, and a variable subscript
/// into a record's fixed array may touch its whole column.
field_set fields_of(const function& code, const statement& access);

/// Returns the `subscript` statements behind a `field` statement, one for each dimension.
std::vector<value_id> subscripts_of(const function& code, const statement& field);

/// The numbers of two array parameters.
using array_pair = std::pair<std::uint64_t, std::uint64_t>;

/// Returns the pairs (a, b) for which a record copied from a is read after a store to b. Natively that copy is a
/// reference, so the store would change it if a and b aliased.
std::set<array_pair> find_stale_copies(const function& code);

/// Throws kernel_error if a field is read through the copy of a record that is older than a store to that field.
void refuse_stale_references(const function& code);

} // namespace orime::detail::ir
