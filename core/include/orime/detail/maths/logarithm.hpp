// log, log2, log10 and log1p: log((1 + f) 2^k) = k ln 2 + 2 atanh(u / 2), with u = f / (1 + f / 2).
#pragma once

#include <orime/detail/maths/wide.hpp>

namespace orime::detail::maths {

template <class V>
ORIME_INLINE inline wide<V> atanh_argument(const V& f) {
    const V half = f * plain<V>{0.5};
    const V reciprocal = 1 / fma(f, plain<V>{0.5}, plain<V>{1});
    const V u = product(f, reciprocal);
    return {u, product(fma(-u, half, f - u), reciprocal)};
}

/// Returns log x to about 5 bits more than V has. The low part can reach a hundredth of the high one.
template <class V>
ORIME_INLINE inline wide<V> wide_log(const split_number<V>& x) {
    const wide<V> u = atanh_argument(x.fraction);
    const V square = u.high * u.high;
    const V slope = fma(u.high, polynomial(square, constants<V>::log), u.low * plain<V>{0.25});
    return add_multiple(x.exponent, constants<V>::ln2[0], constants<V>::ln2[1], {u.high, fma(square, slope, u.low)});
}

/// Returns `ordinary` for a positive finite x, and otherwise the special value that every logarithm has there.
template <class V>
ORIME_INLINE inline V with_log_limits(const V& x, const V& ordinary) {
    constexpr auto infinity = limits<V>::infinity();
    return select(x > 0, select(x < infinity, ordinary, infinity), select(x == 0, -infinity, limits<V>::quiet_NaN()));
}

template <class V>
ORIME_INLINE inline V scaled_log(const V& x, const plain<V> (&factor)[2]) {
    return with_log_limits(x, rounded(wide_product(wide_log(split(x)), factor[0], factor[1])));
}

struct log_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        return with_log_limits(x, rounded(wide_log(split(x))));
    }
};

struct log2_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        return scaled_log(x, constants<V>::log2_e);
    }
};

struct log10_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        return scaled_log(x, constants<V>::log10_e);
    }
};

struct log1p_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        const wide<V> sum = two_sum(V(1), x);
        const split_number<V> parts = split(sum.high);
        // Near 0, x is itself the fraction. Elsewhere a first-order term corrects the rounding of 1 + x.
        const auto near_zero = parts.exponent == 0;
        const wide<V> log = wide_log<V>({select(near_zero, x, parts.fraction), parts.exponent});
        const V lost = select(near_zero, plain<V>{0}, sum.low) / sum.high;
        return with_log_limits(sum.high, copysign(log.high + (log.low + lost), x));
    }
};

} // namespace orime::detail::maths
