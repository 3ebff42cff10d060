// exp, exp2 and expm1: exp(x) = 2^k exp(r), with r = x - k ln 2 at most ln(2) / 2.
#pragma once

#include <orime/detail/maths/wide.hpp>

namespace orime::detail::maths {

/// Beyond this, exp has overflowed or underflowed.
template <class V>
inline constexpr plain<V> exp_cutoff = by_type<V>(105, 750);

/// An integer of up to twice the range of V's exponents.
template <class V>
struct binary_exponent {
    static constexpr plain<V> offset = rounder<V> + 2 * exponent_bias<V>;
    V shifted; ///< The number plus the offset.

    [[nodiscard]] ORIME_INLINE V value() const { return shifted - offset; }

    /// Returns x 2^value in two multiplications, of which only the second can round.
    [[nodiscard]] ORIME_INLINE V scale(const V& x) const {
        const auto both = bits_of(shifted);
        const auto first = (both >> 1) << fraction_bits<V>;
        return product(x * with_bits<V>(first), with_bits<V>((both << fraction_bits<V>)-first));
    }
};

/// The number k ln 2 + r. The high part of r is exact, and the low part has not yet been added to it.
template <class V>
struct reduced_exponent {
    binary_exponent<V> k;
    wide<V> r;
};

/// Reduces the argument x + low.
template <class V, class Low = plain<V>>
ORIME_INLINE inline reduced_exponent<V> reduce_exponent(const V& x, const Low& low = 0) {
    const binary_exponent<V> k{fma(x, constants<V>::log2_e[0], binary_exponent<V>::offset)};
    const V minus_k = -k.value();
    return {k, {fma(minus_k, constants<V>::ln2[0], x), fma(minus_k, constants<V>::ln2[1], low)}};
}

template <class V>
ORIME_INLINE inline V reduced_exp(const V& r) {
    return fma(fma(polynomial(r, constants<V>::exp), r, plain<V>{1}), r, plain<V>{1});
}

/// Returns exp(r) - 1, to a few bits more than V has.
template <class V>
ORIME_INLINE inline wide<V> reduced_expm1(const wide<V>& reduced) {
    const wide<V> r = fast_two_sum(reduced.high, reduced.low);
    const wide<V> head = wide_fma(r.high * plain<V>{0.5}, r.high, r.high);
    const V small_terms = fma(r.low, head.high, r.low) + head.low;
    return {head.high, fma(r.high * r.high * r.high, polynomial(r.high, constants<V>::expm1), small_terms)};
}

/// Returns exp(r) - unit. With a unit of 2^-k, that is expm1(x) / 2^k.
template <class V>
ORIME_INLINE inline wide<V> reduced_exp_minus(const wide<V>& r, const V& unit) {
    const wide<V> growth = reduced_expm1(r);
    const wide<V> start = two_sum(V(1), -unit);
    const wide<V> sum = fast_two_sum(start.high, growth.high);
    return {sum.high, sum.low + (start.low + growth.low)};
}

/// Returns 2^-k. A large k is clamped where the result is already negligible.
template <class V>
ORIME_INLINE inline V inverse_power_of_two(const V& k) {
    return power_of_two(-at_most(k, 2 * limits<V>::digits));
}

struct exp_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        const reduced_exponent<V> reduced = reduce_exponent(at_least(at_most(x, exp_cutoff<V>), -exp_cutoff<V>));
        return reduced.k.scale(reduced_exp(rounded(reduced.r)));
    }
};

struct exp2_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        constexpr auto reach = by_type<V>(152, 1080);
        const V bounded = at_least(at_most(x, reach), -reach);
        const binary_exponent<V> k{bounded + binary_exponent<V>::offset};
        const V rest = bounded - k.value();
        return k.scale(reduced_exp(fma(rest, constants<V>::ln2[0], rest * constants<V>::ln2[1])));
    }
};

struct expm1_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        constexpr auto gives_minus_one = by_type<V>(-20, -40);
        const reduced_exponent<V> reduced = reduce_exponent(at_least(at_most(x, exp_cutoff<V>), gives_minus_one));
        const wide<V> unscaled = reduced_exp_minus(reduced.r, inverse_power_of_two(reduced.k.value()));
        return copysign(reduced.k.scale(rounded(unscaled)), x);
    }
};

} // namespace orime::detail::maths
