#include "core/layout/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace orime::detail {

structure bytes_structure(std::size_t bytes) {
    return {element_type_of<std::uint8_t>(), 1, {static_cast<std::int64_t>(bytes)}};
}

std::vector<std::size_t> field_indices(const field_set& fields) {
    std::vector<std::size_t> listed;
    for (std::size_t field = 0; field < fields.size(); ++field)
        if (fields[field]) listed.push_back(field);
    return listed;
}

std::int64_t count_elements(const structure& shape) {
    std::uint64_t count = 1; // It is unsigned, because huge extents may overflow before a zero comes.
    for (const std::int64_t extent : extents_in(shape)) count *= to_bits(extent);
    return from_bits<std::int64_t>(count);
}

element_index index_at(const structure& shape, std::int64_t position) {
    element_index index{};
    for (auto d = static_cast<std::size_t>(shape.rank) - 1; d > 0; position /= shape.extents[d--])
        index[d] = position % shape.extents[d];
    index[0] = position;
    return index;
}

std::string name_of(const arrangement& layout, const structure& shape) {
    if (layout.code != nullptr)
        return layout.code->block == 0 ? "custom" : fmt::format("aosoa<{}>", layout.code->block);
    if (layout.order == as_declared.order && shape.element->is_record) return layout.split ? "soa" : "aos";
    return fmt::format("{}order<{}>", layout.split ? "soa in " : "",
                       fmt::join(layout.order.begin(), layout.order.begin() + shape.rank, ", "));
}

std::int64_t offset_of(const arrangement& layout, const structure& shape, const element_index& index,
                       std::size_t field) {
    const field_place<std::int64_t> place = shape.element->fields[field].place;
    if (layout.code == nullptr)
        return strided_offset<std::int64_t>(layout, shape.element->size, index, extents_in(shape), place);
    std::int64_t offset = 0;
    layout.code->offsets(index.data(), shape.extents.data(), shape.element->size, place, 1, &offset);
    return offset;
}

const element_type* compact_element(const element_type* whole, const field_set& fields) {
    // The types are never freed, because kernel keys hold their addresses.
    static auto& known = *new std::map<std::pair<const element_type*, std::vector<std::size_t>>, element_type>;
    const auto [entry, is_new] = known.try_emplace({whole, field_indices(fields)}, *whole);
    element_type& compact = entry->second;
    if (!is_new) return &compact;

    std::vector<std::size_t> kept = entry->first.second;
    std::ranges::sort(kept, {}, [&](std::size_t field) { return whole->fields[field].place.packed; });
    compact.size.packed = 0;
    for (const std::size_t field : kept) {
        field_place<std::int64_t>& place = compact.fields[field].place;
        place.declared = place.packed = std::exchange(compact.size.packed, compact.size.packed + place.size);
    }
    const std::int64_t widest = compact.size.alignment = compact.fields[kept.front()].place.size;
    compact.size.declared = (compact.size.packed + widest - 1) / widest * widest;
    return &compact;
}

} // namespace orime::detail
