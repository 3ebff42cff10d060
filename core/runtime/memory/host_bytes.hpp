// Provides address arithmetic on ranges of the user's memory.
#pragma once

#include "core/layout/geometry.hpp"

#include <orime/detail/data_clause.hpp>

namespace orime::detail {

inline std::uintptr_t begin_of(const host_bytes& memory) { return reinterpret_cast<std::uintptr_t>(memory.data); }
inline std::uintptr_t end_of(const host_bytes& memory) { return begin_of(memory) + memory.size; }

inline bool overlap(const host_bytes& a, const host_bytes& b) {
    return begin_of(a) < end_of(b) && begin_of(b) < end_of(a);
}

/// Calls visit(row) for each row of the item's section in ascending order or, if it has none, for all of its memory.
template <std::invocable<const host_bytes&> Visit>
void for_each_row(const data_item& item, const Visit& visit) {
    if (!item.section) return visit(item.memory);
    const structure part{item.shape.element, item.shape.rank, item.section->extents};
    const std::int64_t row = extents_in(part).back();
    for (std::int64_t position = 0, count = count_elements(part); position < count; position += row) {
        element_index index = index_at(part, position);
        std::ranges::transform(index, item.section->origin, index.begin(), std::plus{});
        const std::int64_t first =
            offset_of(as_declared, item.shape, index, 0) - part.element->fields[0].place.declared;
        visit({item.memory.data + first, to_bits(row * part.element->size.declared), false});
    }
}

} // namespace orime::detail
