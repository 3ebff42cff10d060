// Which fields of its arrays a function touches.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

/// Of a load or a store. A row of numbers has one field, and a subscript that is not constant reaches its whole column.
field_set fields_of(const function& code, const statement& access);

/// The subscript for each dimension of a field.
std::vector<value_id> subscripts_of(const function& code, const statement& field);

/// Throws kernel_error if a field is read through a reference to a record that is older than a store through another.
void refuse_stale_references(const function& code);

} // namespace orime::detail::ir
