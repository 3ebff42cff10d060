#include "core/layout/layout_check.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {
namespace {

struct checked_layout {
    const layout_code* layout;
    const element_type* element;
    std::array<std::int64_t, max_array_rank> extents;

    friend bool operator==(const checked_layout&, const checked_layout&) = default;
};

/// Tracks which bytes are taken, with one bit each. An aligned field has at most 8 bytes, so its bits lie in one entry.
class occupancy {
public:
    explicit occupancy(std::int64_t bytes)
        : bytes_(bytes), bits_(static_cast<std::size_t>(std::max<std::int64_t>(bytes, 0) / 8 + 1)) {}

    /// Marks a field's bytes as taken. Returns what is wrong with its offset, or null.
    const char* take(std::int64_t offset, std::int64_t size) {
        if (offset < 0 || offset > bytes_ - size) return "lies outside them";
        if ((offset & (size - 1)) != 0) return "is not aligned";
        const auto wanted = static_cast<std::uint8_t>(((1U << size) - 1) << (offset % 8));
        std::uint8_t& taken = bits_[static_cast<std::size_t>(offset / 8)];
        if ((taken & wanted) != 0) return "overlaps another";
        taken |= wanted;
        return nullptr;
    }

private:
    std::int64_t bytes_;
    std::vector<std::uint8_t> bits_;
};

void check_every_field(const layout_code& layout, const structure& shape, std::int64_t bytes) {
    std::array<std::int64_t, 1024> offsets{};
    occupancy memory(bytes);
    const std::int64_t count = count_elements(shape);
    const auto last = static_cast<std::size_t>(shape.rank) - 1;
    for (std::int64_t position = 0; position < count;) {
        const element_index first = index_at(shape, position);
        const std::int64_t length = std::min<std::int64_t>(std::ssize(offsets), shape.extents[last] - first[last]);
        for (const field_type& field : shape.element->fields) {
            layout.offsets(first.data(), shape.extents.data(), shape.element->size, field.place, length,
                           offsets.data());
            for (const std::int64_t offset : std::span(offsets).first(static_cast<std::size_t>(length)))
                if (const char* fault = memory.take(offset, field.place.size))
                    throw input_error(fmt::format(
                        "a layout takes {} bytes for the shape {}, but the field of {} bytes at offset {} {}", bytes,
                        fmt::join(extents_in(shape), " x "), field.place.size, offset, fault));
        }
        position += length;
    }
}

/// Throws input_error unless every field of every element is aligned, lies within `bytes`, and overlaps no other.
void check_layout(const layout_code& layout, const structure& shape, std::int64_t bytes) {
    // An allocation this large will be refused anyway.
    constexpr std::int64_t more_than_any_device = std::int64_t{1} << 44;
    if (layout.block != 0 || bytes > more_than_any_device) return; // aosoa is Orime's own and needs no check.

    // Recent results are cached, so that a region entered in a loop is checked once.
    static thread_local std::array<checked_layout, 16> latest{};
    const checked_layout next{&layout, shape.element, shape.extents};
    if (std::ranges::find(latest, next) != latest.end()) return;
    check_every_field(layout, shape, bytes);
    std::shift_right(latest.begin(), latest.end(), 1);
    latest.front() = next;
}

} // namespace

std::size_t bytes_in_layout(const arrangement& layout, const structure& shape) {
    const element_size element = shape.element->size;
    const std::int64_t count = count_elements(shape);
    if (layout.code == nullptr)
        return static_cast<std::size_t>(layout.split ? soa_capacity(count) * element.packed : count * element.declared);
    const std::int64_t bytes = layout.code->bytes(shape.extents.data(), element);
    check_layout(*layout.code, shape, bytes);
    return static_cast<std::size_t>(bytes);
}

} // namespace orime::detail
