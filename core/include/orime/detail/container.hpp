// Refers to the container that owns some of the user's memory. Regions, graphs and stored loops use it to find that
// memory again after a reallocation.
#pragma once

#include <cstddef>
#include <ranges>
#include <type_traits>

namespace orime::detail {

/// A container's current allocation. The size and the capacity are in bytes.
struct allocation {
    std::byte* data = nullptr;
    std::size_t size = 0;
    std::size_t capacity = 0;

    friend bool operator==(const allocation&, const allocation&) = default;
};

struct container_type {
    allocation (*allocation_of)(const void* object);
    std::size_t object_bytes;
};

/// It is null for a span, and for memory that lies inside its owner, as in a std::array.
struct container_ref {
    const void* object = nullptr;
    const container_type* type = nullptr;

    explicit operator bool() const { return object != nullptr; }
    [[nodiscard]] allocation held() const { return type->allocation_of(object); }
};

/// A range whose elements can change their address while it lives, such as a std::vector.
template <class Range>
concept owning_container = !std::is_trivially_destructible_v<Range> && !std::ranges::borrowed_range<Range>;

template <owning_container Container>
allocation allocation_of(const void* object) {
    const Container& owner = *static_cast<const Container*>(object);
    const auto* first = std::ranges::data(owner);
    const std::size_t bytes = sizeof(*first) * static_cast<std::size_t>(std::ranges::size(owner));
    allocation held{static_cast<std::byte*>(const_cast<void*>(static_cast<const void*>(first))), bytes, bytes};
    if constexpr (requires { owner.capacity(); }) held.capacity = sizeof(*first) * owner.capacity();
    return held;
}

template <class Range>
container_ref container_of(const Range& range) {
    if constexpr (owning_container<Range>) {
        static constexpr container_type type{allocation_of<Range>, sizeof(Range)};
        return {&range, &type};
    } else {
        return {};
    }
}

} // namespace orime::detail
