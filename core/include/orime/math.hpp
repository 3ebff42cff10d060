// The maths that rounds exactly, and so agrees on every device, and conversions between types.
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

struct abs_function {
    template <kernel_number T>
    ORIME_INLINE auto operator()(const T& x) const {
        if constexpr (std::floating_point<plain<T>>)
            return fabs_function{}(x);
        else if constexpr (std::is_signed_v<plain<T>>)
            return select(x < 0, -x, +x);
        else
            return +x;
    }
};

// Written as comparisons, like std::min and std::max: the devices' own fmin and fmax disagree on zeros.
struct min_function {
    template <kernel_number A, kernel_number B>
    ORIME_INLINE auto operator()(const A& a, const B& b) const {
        return select(b < a, b, a);
    }
};

struct max_function {
    template <kernel_number A, kernel_number B>
    ORIME_INLINE auto operator()(const A& a, const B& b) const {
        return select(a < b, b, a);
    }
};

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
        if constexpr (std::floating_point<from> && std::integral<To> && !std::same_as<To, bool>) {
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

inline constexpr detail::function_object<detail::sqrt_function> sqrt;
inline constexpr detail::function_object<detail::fma_function> fma;
inline constexpr detail::function_object<detail::abs_function> abs;
inline constexpr detail::function_object<detail::min_function> min;
inline constexpr detail::function_object<detail::max_function> max;
inline constexpr detail::function_object<detail::clamp_function> clamp;
inline constexpr detail::function_object<detail::floor_function> floor;
inline constexpr detail::function_object<detail::ceil_function> ceil;
inline constexpr detail::function_object<detail::trunc_function> trunc;
inline constexpr detail::function_object<detail::round_function> round;
inline constexpr detail::function_object<detail::rint_function> rint;
inline constexpr detail::function_object<detail::copysign_function> copysign;
inline constexpr detail::function_object<detail::isnan_function> isnan;
inline constexpr detail::function_object<detail::isinf_function> isinf;
inline constexpr detail::function_object<detail::isfinite_function> isfinite;

/// static_cast, except that floating point saturates at an integer type's limits, and NaN gives 0.
template <detail::numeric To>
inline constexpr detail::function_object<detail::cast_function<To>> cast;

template <detail::number To>
inline constexpr detail::function_object<detail::bit_cast_function<To>> bit_cast;

} // namespace orime
