// sinh, cosh and tanh, from the reduction of exp.
#pragma once

#include <orime/detail/maths/exponential.hpp>

namespace orime::detail::maths {

/// (exp(a) + Sign exp(-a)) / 2 = 2^(k - 1) ((1 + Sign 4^-k) cosh r + (1 - Sign 4^-k) sinh r), for a >= 0.
template <int Sign, class V>
ORIME_INLINE inline V half_sum_of_exponentials(const V& a) {
    using real = plain<V>;
    const reduced_exponent<V> reduced = reduce_exponent(at_most(a, exp_cutoff<V>));
    const wide<V> r = fast_two_sum(reduced.r.high, reduced.r.low);
    const V k = reduced.k.value();
    const V small = inverse_power_of_two(k + k);
    const V of_cosh = fma(small, real{Sign}, real{1});
    const V of_sinh = fma(small, real{-Sign}, real{1});
    const V square = r.high * r.high;
    const V sinh_tail = fma(square * r.high, polynomial(square, constants<V>::sinh), r.low);
    const V tails = fma(of_cosh * square, polynomial(square, constants<V>::cosh), of_sinh * sinh_tail);
    return binary_exponent<V>{reduced.k.shifted - 1}.scale(of_cosh + fma(of_sinh, r.high, tails));
}

struct sinh_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        return copysign(half_sum_of_exponentials<-1>(abs(x)), x);
    }
};

struct cosh_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        return half_sum_of_exponentials<1>(abs(x));
    }
};

/// Computes expm1(2 x) / (expm1(2 x) + 2), with the numerator and the denominator divided by 2^k.
struct tanh_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        constexpr auto gives_one = by_type<V>(10, 20);
        const V a = at_most(abs(x), gives_one);
        const reduced_exponent<V> reduced = reduce_exponent(a + a);
        const V unit = power_of_two(-reduced.k.value());
        const wide<V> unrounded = reduced_exp_minus(reduced.r, unit);
        const wide<V> above = fast_two_sum(unrounded.high, unrounded.low);
        const wide<V> below = two_sum(above.high, unit + unit);
        return copysign(quotient(above, {below.high, below.low + above.low}), x);
    }
};

} // namespace orime::detail::maths
