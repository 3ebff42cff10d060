// Double-word arithmetic: sums, products and quotients that keep their rounding errors.
#pragma once

#include <orime/detail/maths/arithmetic.hpp>

namespace orime::detail::maths {

/// The unevaluated sum high + low, where low is much the smaller.
template <class V>
struct wide {
    V high;
    V low;
};

template <class V>
ORIME_INLINE inline V rounded(const wide<V>& x) {
    return x.high + x.low;
}

template <class Condition, class V>
ORIME_INLINE inline wide<V> select_wide(const Condition& condition, const wide<V>& a, const wide<V>& b) {
    return {select(condition, a.high, b.high), select(condition, a.low, b.low)};
}

/// Dekker's Fast2Sum. It is exact if a is the larger in magnitude, or a multiple of ulp(b).
template <class V>
ORIME_INLINE inline wide<V> fast_two_sum(const V& a, const V& b) {
    const V sum = a + b;
    return {sum, (a - sum) + b};
}

/// Knuth's 2Sum, which is exact for operands of any magnitude.
template <class V>
ORIME_INLINE inline wide<V> two_sum(const V& a, const V& b) {
    const V sum = a + b;
    const V from_b = sum - a;
    return {sum, (a - (sum - from_b)) + (b - from_b)};
}

template <class V, class Factor>
ORIME_INLINE inline wide<V> two_product(const V& a, const Factor& b) {
    const V high = product(a, b);
    return {high, fma(a, b, -high)};
}

/// Returns a b + c with its rounding error. c must be near enough to the result for their difference to be exact.
template <class V, class Factor, class Term>
ORIME_INLINE inline wide<V> wide_fma(const V& a, const Factor& b, const Term& c) {
    const V high = fma(a, b, c);
    return {high, fma(a, b, c - high)};
}

/// Returns a (high + low).
template <class V, class Factor>
ORIME_INLINE inline wide<V> wide_product(const wide<V>& a, const Factor& high, const Factor& low) {
    const wide<V> first = two_product(a.high, high);
    return {first.high, fma(a.low, high, fma(a.high, low, first.low))};
}

/// Returns k (high + low) + x, for an integer k, a high in [1/2, 1) and an x of at most 1/2.
template <class V>
ORIME_INLINE inline wide<V> add_multiple(const V& k, plain<V> high, plain<V> low, const wide<V>& x) {
    const V sum = fma(k, high, x.high);
    return {sum, fma(k, low, (fma(k, high, -sum) + x.high) + x.low)};
}

/// The divisor's low part must be at most a few ulps of its high part.
template <class V>
ORIME_INLINE inline V quotient(const wide<V>& a, const wide<V>& b) {
    const V reciprocal = 1 / b.high;
    const V first = product(a.high, reciprocal);
    return fma(fma(-first, b.low, fma(-first, b.high, a.high) + a.low), reciprocal, first);
}

} // namespace orime::detail::maths
