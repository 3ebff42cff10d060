// Applies layouts: turns the fields that a trace names into byte offsets.
#pragma once

#include "core/lowering/writer.hpp"

namespace orime::detail {

index_value field_offset(const arrangement& layout, element_size element, const std::vector<index_value>& index,
                         const std::vector<index_value>& extents, const field_place<index_value>& field);

/// The body of the recipe's kernel k, with its arrays with structure made bytewise.
ir::function apply_layouts(const recipe& order, std::size_t k);

} // namespace orime::detail
