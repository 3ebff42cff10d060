// erf and erfc. One formula covers the whole range of erfc, so that the lanes of a vector or a warp never diverge.
#pragma once

#include <orime/detail/maths/exponential.hpp>

namespace orime::detail::maths {

/// Returns erfc(a) = exp(-a^2) Q / ((1 + 3 a / 2) Q + a P), for a >= 0. The term with P is at most a seventh of the
/// divisor, so the rounding errors of P and Q matter little.
template <class V>
ORIME_INLINE inline V positive_erfc(const V& a) {
    using real = plain<V>;
    const V q = polynomial(a, constants<V>::erfc_denominator);
    const V bend = product(a, polynomial(a, constants<V>::erfc));
    const wide<V> line = wide_fma(a, real{1.5}, real{1});
    const V below = fma(q, line.high, bend);
    const V below_low = fma(q, line.low, fma(q, line.high, -below) + bend);

    const wide<V> exponent = two_product(-a, a);
    const reduced_exponent<V> reduced = reduce_exponent(exponent.high, exponent.low);
    const V r = rounded(reduced.r);
    const V growth = fma(r * r, polynomial(r, constants<V>::exp), r);
    return reduced.k.scale(quotient(wide_fma(q, growth, q), {below, below_low}));
}

struct erfc_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        constexpr auto gives_zero = by_type<V>(10.1, 27.3);
        const V tail = positive_erfc(at_most(abs(x), gives_zero));
        return select(x < 0, 2 - tail, tail);
    }
};

struct erf_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        constexpr auto gives_one = by_type<V>(4, 6);
        const V a = at_most(abs(x), gives_one);
        const V near_zero = fma(a, polynomial(a * a, constants<V>::erf), a);
        return copysign(select(a < plain<V>{0.75}, near_zero, 1 - positive_erfc(a)), x);
    }
};

} // namespace orime::detail::maths
