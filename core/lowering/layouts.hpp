// Applies layouts to a trace, by turning its indices and fields into byte offsets.
#pragma once

#include "core/lowering/emit.hpp"
#include "core/lowering/kernel_key.hpp"

namespace orime::detail {

index_value field_offset(const arrangement& layout, element_size element, const std::vector<index_value>& index,
                         const std::vector<index_value>& extents, const field_place<index_value>& field);

/// Returns the body of kernel k in the kernel key, with every structured array addressed in bytes.
ir::function apply_layouts(const kernel_key& key, std::size_t k);

} // namespace orime::detail
