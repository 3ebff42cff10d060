// Atomic updates on the CPU. They use the compiler's builtins, because <atomic> is slow to compile.
#pragma once

#include <orime/detail/number.hpp>

#include <utility>

namespace orime::detail {

enum class atomic_kind : std::uint8_t { add, min, max, bit_and, bit_or, bit_xor, exchange, compare_exchange };

template <atomic_kind Kind, number T>
ORIME_INLINE inline T updated(T old, T value, T expected) {
    using bits = unsigned_like<T>;
    [[maybe_unused]] const bool is_nan = value != value; // NOLINT(misc-redundant-expression)
    if constexpr (Kind == atomic_kind::add && std::floating_point<T>) return old + value;
    if constexpr (Kind == atomic_kind::min) return value < old || is_nan ? value : old;
    if constexpr (Kind == atomic_kind::max) return old < value || is_nan ? value : old;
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

    if constexpr (Kind == atomic_kind::add && std::integral<T>) {
        return __atomic_fetch_add(&target, value, __ATOMIC_RELAXED);
    } else {
        T old;
        for (__atomic_load(&target, &old, __ATOMIC_RELAXED);;) {
            T next = updated<Kind>(old, value, expected);
            if (to_bits(next) == to_bits(old) ||
                __atomic_compare_exchange(&target, &old, &next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
                return old;
        }
    }
}

} // namespace orime::detail
