// pow(x, y) = exp(y log x).
#pragma once

#include <orime/detail/maths/exponential.hpp>
#include <orime/detail/maths/logarithm.hpp>

namespace orime::detail::maths {

/// Returns log x to about 11 bits more than V has, because exp multiplies the error by the size of its argument.
template <class V>
ORIME_INLINE inline wide<V> long_log(const split_number<V>& x) {
    using real = plain<V>;
    const wide<V> u = atanh_argument(x.fraction);
    const wide<V> square = two_product(u.high, u.high);
    const wide<V> first = two_product(square.high, u.high);
    const wide<V> cube{first.high, fma(square.low, u.high, first.low)};
    const wide<V> cubic = wide_product(cube, constants<V>::twelfth[0], constants<V>::twelfth[1]);
    const wide<V> head = fast_two_sum(u.high, cubic.high);

    // The derivative is 1 + u^2 / 4 + u^4 / 16 + ...
    const V from_low = fma(u.low * square.high, fma(square.high, real{0.0625}, real{0.25}), u.low);
    const V tail = fma(cube.high * square.high, polynomial(square.high, constants<V>::long_log),
                       from_low + (cubic.low + head.low));
    const wide<V> log = add_multiple(x.exponent, constants<V>::ln2[0], constants<V>::ln2[1], {head.high, tail});
    return fast_two_sum(log.high, log.low);
}

/// x must not be negative. The result is NaN where y log x is 0 times infinity.
template <class V>
ORIME_INLINE inline V positive_power(const V& x, const V& y) {
    const wide<V> log = long_log(split(x));
    const wide<V> exponent = two_product(y, with_log_limits(x, log.high));
    const auto beyond = abs(exponent.high) > exp_cutoff<V>;
    const reduced_exponent<V> reduced =
        reduce_exponent(select(beyond, copysign(exp_cutoff<V>, exponent.high), exponent.high),
                        select(beyond, plain<V>{0}, fma(y, log.low, exponent.low)));
    const wide<V> growth = reduced_expm1(reduced.r);
    const wide<V> sum = fast_two_sum(V(1), growth.high);
    return reduced.k.scale(sum.high + (sum.low + growth.low));
}

struct pow_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x, const V& y) {
        using real = plain<V>;
        constexpr trunc_function trunc;
        const V base = abs(x);
        // These two substitutions give 1 in all the special cases that C defines as 1.
        const V size = positive_power(select(y == 0, real{1}, base), select(base == 1, real{0}, y));
        const V half = y * real{0.5};
        const V if_whole = select(trunc(half) == half, size, copysign(size, x));
        const V if_fractional = select(x < 0, select(base < limits<V>::infinity(), limits<V>::quiet_NaN(), size), size);
        return select(trunc(y) == y, if_whole, if_fractional);
    }
};

} // namespace orime::detail::maths
