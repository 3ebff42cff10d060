// The number types that kernels compute with, and their codes in the IR.
#pragma once

#include <orime/detail/compiler_flags.hpp>

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <type_traits>

/// Marks a declaration whose use is a compile error with this text.
#define ORIME_REFUSE(remedy) __attribute__((unavailable(remedy)))
/// These inline the layers between a native loop and its kernel, which the loop needs in order to vectorise. Without
/// optimisation they are empty, since they would only slow compilation and hide frames from a debugger.
#if defined(__OPTIMIZE__)
#define ORIME_INLINE __attribute__((always_inline))
#define ORIME_FLATTEN __attribute__((flatten))
#else
#define ORIME_INLINE
#define ORIME_FLATTEN
#endif

namespace orime::detail {

static_assert(std::endian::native == std::endian::little, "devices and the host must agree on byte order");

template <class T>
concept number = std::same_as<T, std::remove_cv_t<T>> && (((std::integral<T> || std::is_enum_v<T>) && sizeof(T) <= 8) ||
                                                          std::same_as<T, float> || std::same_as<T, double>);

/// A type that C++ accepts as a subscript: an integer or an unscoped enum.
template <class T>
concept integer = std::integral<T> || (std::is_enum_v<T> && std::is_convertible_v<T, int>);

template <class T>
struct arithmetic_type {
    using type = T;
};
template <class T>
concept enumeration = std::is_enum_v<T>;
template <enumeration T>
struct arithmetic_type<T> : std::underlying_type<T> {};
// A plain enum is stored as unsigned, but C++ computes with it as an int.
template <enumeration T>
    requires(integer<T> && sizeof(+T{}) == sizeof(T))
struct arithmetic_type<T> {
    using type = decltype(+T{});
};

/// The integer type that represents an enum on a device. Any other type maps to itself.
template <class T>
using arithmetic_t = typename arithmetic_type<T>::type;

/// The type in which C++ compares an A with a B.
template <number A, number B>
using compared_as = decltype(arithmetic_t<A>{} + arithmetic_t<B>{});

enum class number_type : std::uint8_t { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

/// In the IR, a value's id is the position of the statement that defines it.
using value_id = std::int32_t;
inline constexpr value_id no_value = -1;

template <number T>
inline constexpr number_type type_of = [] {
    if constexpr (std::same_as<arithmetic_t<T>, bool>)
        return number_type::boolean;
    else if constexpr (std::same_as<T, float>)
        return number_type::f32;
    else if constexpr (std::same_as<T, double>)
        return number_type::f64;
    else
        return static_cast<number_type>(2 * std::countr_zero(sizeof(T)) + (std::is_signed_v<arithmetic_t<T>> ? 1 : 2));
}();

/// The unsigned integer of T's size.
template <number T>
using unsigned_like =
    std::conditional_t<(sizeof(T) > 2), std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>,
                       std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint8_t>>;

template <number T>
std::uint64_t to_bits(T value) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    return bits;
}

template <number T>
ORIME_INLINE inline T from_bits(std::uint64_t bits) {
    T value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

} // namespace orime::detail
