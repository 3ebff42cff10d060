// Updates that several iterations or lanes may make to one element at once. They order no other access.
#pragma once

#include <orime/math.hpp>

#include <atomic>

namespace orime {
namespace detail {

/// An element of 32 or 64 bits that the kernel may write.
template <class Place>
concept atomic_place = kernel_number<Place> && !std::is_const_v<Place> && sizeof(plain<Place>) >= 4;

template <class Place>
concept atomic_integer_place = atomic_place<Place> && std::integral<plain<Place>>;

template <atomic_kind Kind, number T>
ORIME_INLINE inline T updated(T old, T value, T expected) {
    using bits = unsigned_like<T>;
    if constexpr (Kind == atomic_kind::add && std::floating_point<T>) return old + value;
    if constexpr (Kind == atomic_kind::min) return min(old, value);
    if constexpr (Kind == atomic_kind::max) return max(old, value);
    const auto a = std::bit_cast<bits>(old);
    const auto b = std::bit_cast<bits>(value);
    switch (Kind) {
    case atomic_kind::add: return std::bit_cast<T>(a + b);
    case atomic_kind::bit_and: return std::bit_cast<T>(a & b);
    case atomic_kind::bit_or: return std::bit_cast<T>(a | b);
    case atomic_kind::bit_xor: return std::bit_cast<T>(a ^ b);
    case atomic_kind::compare_exchange: return a == std::bit_cast<bits>(expected) ? value : old;
    default: return value;
    }
}

[[gnu::used]] static constinit std::uint64_t any_global = 0; // NOLINT(misc-definitions-in-headers)

/// True only where the compiler can see it. Of an argument's element it knows nothing: neither the size of the object
/// around it, which is what clang answers, nor whether it is some global variable, which is what g++ does.
template <number T>
ORIME_INLINE inline bool is_on_own_stack(const T& element) {
#if defined(__clang__)
    return __builtin_dynamic_object_size(&element, 0) != SIZE_MAX;
#else
    return __builtin_constant_p(static_cast<const void*>(&element) == static_cast<const void*>(&any_global)) != 0;
#endif
}

template <atomic_kind Kind, number T>
ORIME_INLINE inline T native_atomic(T& target, T value, T expected) {
    // One thread runs a whole gang, so its shared arrays need no lock.
    if (is_on_own_stack(target)) return std::exchange(target, updated<Kind>(target, value, expected));

    const std::atomic_ref<T> place(target);
    if constexpr (Kind == atomic_kind::add && std::integral<T>) {
        return place.fetch_add(value, std::memory_order_relaxed);
    } else {
        for (T old = place.load(std::memory_order_relaxed);;) {
            const T next = updated<Kind>(old, value, expected);
            if (to_bits(next) == to_bits(old) || place.compare_exchange_weak(old, next, std::memory_order_relaxed))
                return old;
        }
    }
}

/// Gives the element's old value.
template <atomic_kind Kind, class Place, class Value, class Expected = int>
ORIME_INLINE inline Place apply_atomic(Place& target, const Value& value, const Expected& expected = 0) {
    using type = plain<Place>;
    if constexpr (!traced<Place>) {
        return native_atomic<Kind>(target, cast<type>(value), cast<type>(expected));
    } else {
        // Devices have the most operations for unsigned integers.
        constexpr bool as_it_is = Kind == atomic_kind::min || Kind == atomic_kind::max ||
                                  (Kind == atomic_kind::add && std::floating_point<type>);
        using operand = std::conditional_t<as_it_is, type, unsigned_like<type>>;
        const auto id_of = [](const auto& given) { return id_as<operand>(bit_cast<operand>(cast<type>(given))); };
        const value_id ids[] = {id_of(value), Kind == atomic_kind::compare_exchange ? id_of(expected) : no_value};
        return bit_cast<type>(
            kernel_value<operand>(defined_by{trace::atomic(Kind, type_of<operand>, target.id(), ids[0], ids[1])}));
    }
}

} // namespace detail

#define ORIME_ATOMIC(name, kind, place)                                                                                \
    template <detail::place Place, detail::kernel_number Value>                                                        \
    ORIME_INLINE inline void name(Place& target, Value value) {                                                        \
        detail::apply_atomic<detail::atomic_kind::kind>(target, value);                                                \
    }
ORIME_ATOMIC(atomic_add, add, atomic_place)
ORIME_ATOMIC(atomic_min, min, atomic_place)
ORIME_ATOMIC(atomic_max, max, atomic_place)
ORIME_ATOMIC(atomic_and, bit_and, atomic_integer_place)
ORIME_ATOMIC(atomic_or, bit_or, atomic_integer_place)
ORIME_ATOMIC(atomic_xor, bit_xor, atomic_integer_place)
#undef ORIME_ATOMIC

template <detail::atomic_place Place, detail::kernel_number Value>
ORIME_INLINE inline void atomic_sub(Place& target, Value value) {
    using type = value_t<Place>;
    using wrapping = std::conditional_t<std::integral<type>, detail::unsigned_like<type>, type>;
    atomic_add(target, bit_cast<type>(-bit_cast<wrapping>(cast<type>(value))));
}

// These give the old value, which depends on the order in which the device ran the iterations.

template <detail::atomic_place Place, detail::kernel_number Value>
ORIME_INLINE inline Place atomic_fetch_add(Place& target, Value value) {
    return detail::apply_atomic<detail::atomic_kind::add>(target, value);
}

template <detail::atomic_place Place, detail::kernel_number Value>
ORIME_INLINE inline Place atomic_exchange(Place& target, Value value) {
    return detail::apply_atomic<detail::atomic_kind::exchange>(target, value);
}

/// Stores `desired` if the element has the bits of `expected`.
template <detail::atomic_place Place, detail::kernel_number Expected, detail::kernel_number Desired>
ORIME_INLINE inline Place atomic_compare_exchange(Place& target, Expected expected, Desired desired) {
    return detail::apply_atomic<detail::atomic_kind::compare_exchange>(target, desired, expected);
}

} // namespace orime
