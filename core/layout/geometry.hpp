// Computes the size of an array and the offsets of its fields under a given layout.
#pragma once

#include "core/ir/function.hpp"

#include <span>

namespace orime::detail {

using element_index = std::array<std::int64_t, max_array_rank>;

inline constexpr arrangement as_declared{};

/// Describes plain memory of this size as an array of bytes.
structure bytes_structure(std::size_t bytes);

inline bool is_row_of_numbers(const structure& shape) { return shape.rank == 1 && !shape.element->is_record; }
inline field_set all_fields(const structure& shape) { return first_fields(shape.element->fields.size()); }
inline std::span<const std::int64_t> extents_in(const structure& shape) {
    return std::span(shape.extents).first(static_cast<std::size_t>(shape.rank));
}

std::vector<std::size_t> field_indices(const field_set& fields);
std::int64_t count_elements(const structure& shape);
element_index index_at(const structure& shape, std::int64_t position);

std::string name_of(const arrangement& layout, const structure& shape);

/// Returns the byte offset of a field under a layout that has no layout_code. Index may be plain or traced.
template <class Index>
Index strided_offset(const arrangement& layout, element_size element, std::span<const Index> index,
                     std::span<const Index> extents, const field_place<Index>& field) {
    Index position = index[layout.order[0]];
    Index count = extents[layout.order[0]];
    for (std::size_t k = 1; k < extents.size(); ++k) {
        position = position * extents[layout.order[k]] + index[layout.order[k]];
        count = count * extents[layout.order[k]];
    }
    if (layout.split) return field.packed * soa_capacity(count) + position * field.size;
    return position * element.declared + field.declared;
}

std::int64_t offset_of(const arrangement& layout, const structure& shape, const element_index& index,
                       std::size_t field);

/// Returns an element type that packs only these fields. The others keep their indices but have no storage.
const element_type* compact_element(const element_type* whole, const field_set& fields);

} // namespace orime::detail
