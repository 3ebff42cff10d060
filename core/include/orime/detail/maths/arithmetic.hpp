// The building blocks of the elementary functions. V is float or double, plain or traced.
//
// No plain product here or in those functions is added to anything or returned, so g++ 12.2 cannot contract one into an
// FMA. Integers are unsigned, so the bits of a NaN can pass through them without overflow.
#pragma once

#include <orime/detail/maths/coefficients.hpp>
#include <orime/math.hpp>

namespace orime::detail::maths {

// These take references, whereas the public function objects would record a copy of each operand.
inline constexpr fma_function fma;
inline constexpr fabs_function abs;
inline constexpr sqrt_function sqrt;
inline constexpr copysign_function copysign;
inline constexpr select_function select;

template <class V>
using constants = coefficients<plain<V>>;
template <class V>
using limits = std::numeric_limits<plain<V>>;
template <class V>
using word = unsigned_like<plain<V>>;

template <class V>
inline constexpr int fraction_bits = limits<V>::digits - 1;
template <class V>
inline constexpr int exponent_bias = limits<V>::max_exponent - 1;
template <class V>
inline constexpr word<V> fraction_mask = (word<V>{1} << fraction_bits<V>)-1;

template <class V>
constexpr plain<V> by_type(double for_float, double for_double) {
    return static_cast<plain<V>>(std::same_as<plain<V>, float> ? for_float : for_double);
}

template <class V, int Exponent>
inline constexpr auto two_to = std::bit_cast<plain<V>>(word<V>{Exponent + exponent_bias<V>} << fraction_bits<V>);

/// Adding this constant rounds a number of moderate size to an integer, which is left in the low bits of the sum.
template <class V>
inline constexpr plain<V> rounder = 3 * two_to<V, fraction_bits<V> - 1>;

template <class V>
ORIME_INLINE inline like<word<V>, V> bits_of(const V& x) {
    return bit_cast_function<word<V>>{}(x);
}

template <class V, class Word>
ORIME_INLINE inline V with_bits(const Word& bits) {
    return bit_cast_function<plain<V>>{}(bits);
}

/// Returns 2^k, for an integer k that gives a normal number.
template <class V>
ORIME_INLINE inline V power_of_two(const V& k) {
    return with_bits<V>(bits_of(k + (rounder<V> + exponent_bias<V>)) << fraction_bits<V>);
}

/// Returns the same bits as a * b, in a form that no compiler can contract into a later sum.
template <class V, class Factor>
ORIME_INLINE inline V product(const V& a, const Factor& b) {
    return fma(a, b, -plain<V>{0});
}

/// Both clamps propagate a NaN.
template <class V>
ORIME_INLINE inline V at_most(const V& x, plain<V> upper) {
    return select(x > upper, upper, x);
}
template <class V>
ORIME_INLINE inline V at_least(const V& x, plain<V> lower) {
    return select(x < lower, lower, x);
}

template <std::size_t Terms, class V>
ORIME_INLINE inline V horner(const V& x, const plain<V>* lowest) {
    if constexpr (Terms == 2)
        return fma(x, lowest[1], lowest[0]);
    else
        return fma(horner<Terms - 1>(x, lowest + 1), x, lowest[0]);
}

template <class V, std::size_t Terms>
ORIME_INLINE inline V polynomial(const V& x, const plain<V> (&lowest_first)[Terms]) {
    return horner<Terms>(x, lowest_first);
}

/// The number (1 + fraction) 2^exponent, where 1 + fraction lies between sqrt(1/2) and sqrt(2).
template <class V>
struct split_number {
    V fraction;
    V exponent;
};

/// x must be positive and finite.
template <class V>
ORIME_INLINE inline split_number<V> split(const V& x) {
    using real = plain<V>;
    constexpr auto least = std::bit_cast<word<V>>(constants<V>::sqrt_half);
    constexpr real offset = rounder<V> + exponent_bias<V>;
    const auto denormal = x < limits<V>::min();
    const V normal = x * select(denormal, two_to<V, limits<V>::digits>, real{1});
    const auto bits = bits_of(normal) + (std::bit_cast<word<V>>(real{1}) - least);
    const V exponent = with_bits<V>((bits >> fraction_bits<V>) | std::bit_cast<word<V>>(rounder<V>));
    return {with_bits<V>((bits & fraction_mask<V>)+least) - 1,
            exponent - select(denormal, offset + limits<V>::digits, offset)};
}

/// Converts the operands to one floating-point type, chosen as in <cmath>, and calls Algorithm::of.
template <class Algorithm, std::size_t Arity>
struct real_function {
    template <kernel_number... Operands>
        requires(sizeof...(Operands) == Arity)
    ORIME_INLINE like<real_type<Operands...>, Operands...> operator()(const Operands&... operands) const {
        return Algorithm::of(static_cast<like<real_type<Operands...>, Operands...>>(operands)...);
    }
};

template <class Algorithm, std::size_t Arity = 1>
using function = function_object<real_function<Algorithm, Arity>>;

} // namespace orime::detail::maths
