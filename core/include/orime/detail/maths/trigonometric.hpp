// sin, cos and tan, as polynomials in the reduced angle.
#pragma once

#include <orime/detail/maths/angle_reduction.hpp>

namespace orime::detail::maths {

template <class V>
ORIME_INLINE inline wide<V> reduced_sin(const wide<V>& r) {
    const V square = r.high * r.high;
    const V slope = fma(r.high, polynomial(square, constants<V>::sin), r.low * plain<V>{-0.5});
    return {r.high, fma(square, slope, r.low)};
}

template <class V>
ORIME_INLINE inline wide<V> reduced_cos(const wide<V>& r) {
    const V square = r.high * r.high;
    const wide<V> head = wide_fma(r.high * plain<V>{-0.5}, r.high, plain<V>{1});
    return {head.high, fma(square * square, polynomial(square, constants<V>::cos), fma(-r.high, r.low, head.low))};
}

/// Returns -x if the top bit of `sign` is set, and otherwise x.
template <class V, class Word>
ORIME_INLINE inline V flip_sign(const V& x, const Word& sign) {
    return with_bits<V>(bits_of(x) ^ (sign & (word<V>{1} << (word_bits<V> - 1))));
}

/// Returns sin(a + Quadrants pi / 2).
template <unsigned Quadrants, class V>
ORIME_INLINE inline V shifted_sin(const V& a) {
    const reduced_angle<V> angle = reduce_angle(a);
    const auto quadrant = bits_of(angle.quadrant) + Quadrants;
    const V size = select((quadrant & 1) == 0, rounded(reduced_sin(angle.rest)), rounded(reduced_cos(angle.rest)));
    return flip_sign(size, quadrant << (word_bits<V> - 2));
}

struct sin_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        return flip_sign(shifted_sin<0>(abs(x)), bits_of(x));
    }
};

struct cos_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        return shifted_sin<1>(abs(x));
    }
};

struct tan_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        const reduced_angle<V> angle = reduce_angle(abs(x));
        const wide<V> sin_terms = reduced_sin(angle.rest);
        const wide<V> cos_terms = reduced_cos(angle.rest);
        const wide<V> sin = fast_two_sum(sin_terms.high, sin_terms.low);
        const wide<V> cos = fast_two_sum(cos_terms.high, cos_terms.low);
        const auto quadrant = bits_of(angle.quadrant);
        const auto even = (quadrant & 1) == 0;
        const V size = quotient(select_wide(even, sin, cos), select_wide(even, cos, sin));
        return flip_sign(size, bits_of(x) ^ (quadrant << (word_bits<V> - 1)));
    }
};

} // namespace orime::detail::maths
