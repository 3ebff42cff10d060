// Which fields of its arrays a function touches.
#pragma once

#include "core/ir/function.hpp"

#include <set>
#include <utility>

namespace orime::detail::ir {

/// Of a load or a store. A row of numbers has one field, and a subscript that is not constant reaches its whole column.
field_set fields_of(const function& code, const statement& access);

/// The subscript for each dimension of a field.
std::vector<value_id> subscripts_of(const function& code, const statement& field);

/// Two array parameters.
using array_pair = std::pair<std::uint64_t, std::uint64_t>;

/// The copy of a record from the first array is read after a store to the second, which would change the copy if the
/// two shared their memory.
std::set<array_pair> find_stale_copies(const function& code);

/// Throws kernel_error if a field is read through the copy of a record that is older than a store to that field.
void refuse_stale_references(const function& code);

} // namespace orime::detail::ir
