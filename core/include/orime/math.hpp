/// \file
/// Maths that rounds exactly, and so agrees on every device, and conversions between types.
///
/// These functions take kernel values, plain numbers and scalars. Those that round or take a root return a `float` if
/// all operands are, and else a `double`. elementary.hpp has `exp`, `sin` and their kin.
#pragma once

#include <orime/control.hpp>

#include <bit>
#include <limits>

namespace orime {
namespace detail {

/// As in <cmath>: float if all operands are, else double.
template <class... Operands>
using real_type = std::conditional_t<(std::same_as<plain<Operands>, float> && ...), float, double>;

// g++ turns -fma(a, b, c) into fma(-a, b, -c), whose zeros have the other sign. Its vectoriser drops this barrier, so
// a kernel that negates an fma is not vectorised.
template <std::floating_point T>
ORIME_INLINE inline T guarded(T result) {
#if defined(__clang__)
    return result;
#else
    return __builtin_assoc_barrier(result);
#endif
}
ORIME_INLINE inline float guarded_fmaf(float a, float b, float c) { return guarded(__builtin_fmaf(a, b, c)); }
ORIME_INLINE inline double guarded_fma(double a, double b, double c) { return guarded(__builtin_fma(a, b, c)); }

#define ORIME_EXACT_FUNCTION(name, code, builtin, arity)                                                               \
    struct name##_function {                                                                                           \
        template <kernel_number... Operands>                                                                           \
            requires(sizeof...(Operands) == (arity))                                                                   \
        ORIME_INLINE auto operator()(const Operands&... operands) const {                                              \
            using type = real_type<Operands...>;                                                                       \
            if constexpr (traced_operands<Operands...>)                                                                \
                return traced_call<type>(opcode::code, operands...);                                                   \
            else if constexpr (std::same_as<type, float>)                                                              \
                return builtin##f(operands...);                                                                        \
            else                                                                                                       \
                return builtin(static_cast<double>(operands)...);                                                      \
        }                                                                                                              \
    };
ORIME_EXACT_FUNCTION(sqrt, sqrt, __builtin_sqrt, 1)
ORIME_EXACT_FUNCTION(fma, fma, guarded_fma, 3)
ORIME_EXACT_FUNCTION(fabs, abs, __builtin_fabs, 1)
ORIME_EXACT_FUNCTION(floor, floor, __builtin_floor, 1)
ORIME_EXACT_FUNCTION(ceil, ceil, __builtin_ceil, 1)
ORIME_EXACT_FUNCTION(trunc, trunc, __builtin_trunc, 1)
ORIME_EXACT_FUNCTION(round, round, __builtin_round, 1)
ORIME_EXACT_FUNCTION(rint, rint, __builtin_rint, 1)
ORIME_EXACT_FUNCTION(copysign, copysign, __builtin_copysign, 2)
#undef ORIME_EXACT_FUNCTION

/// The device's own function, or the C library's.
template <device_function Which>
struct own_function {
    template <kernel_number... Operands>
        requires(sizeof...(Operands) == operand_count(Which))
    ORIME_INLINE like<real_type<Operands...>, Operands...> operator()(const Operands&... operands) const {
        using type = real_type<Operands...>;
        if constexpr (traced_operands<Operands...>) {
            const value_id ids[] = {id_as<type>(operands)..., no_value};
            return kernel_value<type>(defined_by{trace::call(Which, type_of<type>, ids[0], ids[1])});
        } else {
            const std::uint64_t bits[] = {to_bits(static_cast<type>(operands))..., 0};
            return from_bits<type>(evaluate_on_host(Which, type_of<type>, bits[0], bits[1]));
        }
    }
};

/// The remainder needs no rounding, so each device's own function gives the same bits.
struct fmod_function {
    template <kernel_number A, kernel_number B>
    ORIME_INLINE auto operator()(const A& a, const B& b) const {
        return own_function<device_function::fmod>{}(a, b);
    }
};

struct abs_function {
    template <kernel_number T>
    ORIME_INLINE auto operator()(const T& x) const {
        if constexpr (std::floating_point<plain<T>>)
            return fabs_function{}(x);
        else if constexpr (std::is_signed_v<arithmetic_t<plain<T>>>)
            return select(x < 0, -x, +x);
        else
            return +x;
    }
};

/// Whether C++ would compare the two as unsigned, and so take a negative one for huge.
template <class A, class B>
concept mixed_signs = std::is_unsigned_v<compared_as<plain<A>, plain<B>>> &&
                      (std::is_signed_v<arithmetic_t<plain<A>>> || std::is_signed_v<arithmetic_t<plain<B>>>);

// Written as comparisons, like std::min and std::max: the devices' own fmin and fmax disagree on zeros.
// Of mixed signs, the lesser always fits a signed 64-bit integer, and the greater is never negative.
template <bool Least>
struct extreme_function {
    template <kernel_number A, kernel_number B>
    ORIME_INLINE auto operator()(const A& a, const B& b) const {
        using common = compared_as<plain<A>, plain<B>>;
        if constexpr (!mixed_signs<A, B> && Least) {
            return select(b < a, b, a);
        } else if constexpr (!mixed_signs<A, B>) {
            return select(a < b, b, a);
        } else if constexpr (std::is_signed_v<arithmetic_t<plain<B>>>) {
            return of_mixed<common>(b, a);
        } else {
            return of_mixed<common>(a, b);
        }
    }

private:
    template <class Common, class Signed, class Unsigned>
    ORIME_INLINE static auto of_mixed(const Signed& s, const Unsigned& u) {
        const auto signed_is_less = (s < 0) | (convert<Common>(s) < convert<Common>(u));
        if constexpr (Least)
            return select(signed_is_less, convert<std::int64_t>(s), convert<std::int64_t>(u));
        else
            return select(signed_is_less, convert<Common>(u), convert<Common>(s));
    }
};
using min_function = extreme_function<true>;
using max_function = extreme_function<false>;

struct clamp_function {
    template <kernel_number T, kernel_number Low, kernel_number High>
    ORIME_INLINE auto operator()(const T& x, const Low& low, const High& high) const {
        return min_function{}(max_function{}(x, low), high);
    }
};

struct isnan_function {
    template <kernel_number T>
    ORIME_INLINE auto operator()(const T& x) const {
        return x != x; // NOLINT(misc-redundant-expression)
    }
};

struct isinf_function {
    template <kernel_number T>
    ORIME_INLINE auto operator()(const T& x) const {
        return fabs_function{}(x) == std::numeric_limits<real_type<T>>::infinity();
    }
};

struct isfinite_function {
    template <kernel_number T>
    ORIME_INLINE auto operator()(const T& x) const {
        return fabs_function{}(x) < std::numeric_limits<real_type<T>>::infinity();
    }
};

template <numeric To>
struct cast_function {
    template <kernel_number From>
    ORIME_INLINE like<To, From> operator()(const From& x) const {
        using from = plain<From>;
        if constexpr (std::floating_point<from> && std::is_enum_v<To>) {
            return convert<To>(cast_function<arithmetic_t<To>>{}(x));
        } else if constexpr (std::floating_point<from> && std::integral<To> && !std::same_as<To, bool>) {
            using limits = std::numeric_limits<To>;
            // Both bounds are 0 or powers of two, and so exact.
            constexpr auto low = static_cast<from>(limits::min());
            constexpr auto past_high = static_cast<from>((limits::max() >> 1) + 1) * 2;
            const auto inside = convert<To>(select((x >= low) & (x < past_high), x, from{0}));
            return select(x >= past_high, limits::max(), select(x < low, limits::min(), inside));
        } else {
            return convert<To>(x);
        }
    }
};

template <number To>
struct bit_cast_function {
    template <kernel_number From>
        requires(sizeof(plain<From>) == sizeof(To) && !std::same_as<To, bool>)
    ORIME_INLINE like<To, From> operator()(const From& x) const {
        if constexpr (!traced<From>)
            return std::bit_cast<To>(x);
        else if constexpr (std::floating_point<To> == std::floating_point<plain<From>>)
            return convert<To>(x);
        else
            return traced_call<To, plain<From>>(opcode::bit_cast, x);
    }
};

} // namespace detail

/// `sqrt(x)` is the correctly rounded square root.
ORIME_OVERLOADS(sqrt)
/// `abs(x)` is the absolute value. That of an integer is an integer.
ORIME_OVERLOADS(abs)
///@{
/// Rounds one operand to a whole number, as in `<cmath>`. Halves go away from zero in `round`, and to even in `rint`.
ORIME_OVERLOADS(floor)
ORIME_OVERLOADS(ceil)
ORIME_OVERLOADS(trunc)
ORIME_OVERLOADS(round)
ORIME_OVERLOADS(rint)
///@}
/// `fmod(a, b)` is the exact remainder of `a / b`, with the sign of `a`. A CPU does not vectorise it.
ORIME_OVERLOADS(fmod)
/// `copysign(a, b)` has the magnitude of `a` and the sign of `b`.
ORIME_OVERLOADS(copysign)

/// `fma(a, b, c)` is `a * b + c` with one rounding. Orime never fuses the two operations by itself.
inline constexpr detail::function_object<detail::fma_function> fma;
///@{
/// `min(a, b)` and `max(a, b)` are as in `<algorithm>`, so they return `a` if either operand is NaN. The types may
/// differ, and signed and unsigned integers compare by value.
inline constexpr detail::function_object<detail::min_function> min;
inline constexpr detail::function_object<detail::max_function> max;
///@}
/// `clamp(x, low, high)` is `min(max(x, low), high)`.
inline constexpr detail::function_object<detail::clamp_function> clamp;
///@{
/// Classifies one operand as in `<cmath>`, and returns a condition for when() or select().
inline constexpr detail::function_object<detail::isnan_function> isnan;
inline constexpr detail::function_object<detail::isinf_function> isinf;
inline constexpr detail::function_object<detail::isfinite_function> isfinite;
///@}

/// `cast<To>(x)` is a kernel's `static_cast`. From floating point to an integer it saturates at the integer's limits,
/// and NaN gives 0.
template <detail::numeric To>
inline constexpr detail::function_object<detail::cast_function<To>> cast;

/// `bit_cast<To>(x)` has the bits of `x`, as another type of the same size.
template <detail::number To>
inline constexpr detail::function_object<detail::bit_cast_function<To>> bit_cast;

} // namespace orime
