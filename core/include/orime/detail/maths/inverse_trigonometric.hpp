// asin, acos, atan and atan2, each computed as the polar angle of a point.
#pragma once

#include <orime/detail/maths/wide.hpp>

namespace orime::detail::maths {

/// Returns the angle of (x, y), for y >= 0, as a multiple of pi / 4 plus the arctangent of at most 1/2. The larger
/// coordinate must be far from overflow and underflow.
template <class V>
ORIME_INLINE inline V polar_angle(const V& y, const V& x) {
    using real = plain<V>;
    const V across = abs(x);
    const auto steep = y > across;
    const V small = select(steep, across, y);
    const V large = select(steep, y, across);

    // atan(s / l) = pi / 4 + atan((s - l) / (s + l)), and the difference is exact.
    const V diagonal = select(small + small > large, real{1}, real{0});
    const V above = fma(-diagonal, large, small);
    const wide<V> below = wide_fma(diagonal, small, large);
    const V reciprocal = 1 / below.high;
    const V q = product(above, reciprocal);
    const V q_low = fma(-q, below.low, fma(-q, below.high, above)) * reciprocal;
    const V square = q * q;
    const V tail = fma(square, fma(q, polynomial(square, constants<V>::atan), -q_low), q_low);

    // Mirror in the diagonal, and then in the y axis.
    const V side = copysign(real{1}, x);
    const V sign = select(steep, -side, side);
    const V eighths = fma(sign, diagonal, select(steep, real{2}, fma(side, real{-2}, real{2})));
    return rounded(add_multiple<V>(eighths, constants<V>::half_pi[0] / 2, constants<V>::half_pi[1] / 2,
                                   {product(sign, q), product(sign, tail)}));
}

template <class V>
ORIME_INLINE inline V sqrt_one_minus_square(const V& x) {
    return sqrt(fma(-x, x, plain<V>{1}));
}

struct asin_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        return copysign(polar_angle(abs(x), sqrt_one_minus_square(x)), x);
    }
};

struct acos_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        return polar_angle(sqrt_one_minus_square(x), x);
    }
};

struct atan_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        constexpr auto gives_right_angle = two_to<V, 64>;
        return copysign(polar_angle(at_most(abs(x), gives_right_angle), V(1)), x);
    }
};

struct atan2_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& y, const V& x) {
        using real = plain<V>;
        const V up = abs(y);
        const V across = abs(x);
        const V large = select(up > across, up, across);
        // An infinite coordinate becomes 1, and a finite one then becomes 0.
        const V scale =
            select(large < two_to<V, 64>, two_to<V, 60>, select(large > limits<V>::max(), real{0}, real{0.0625}));
        const auto scaled = [&](const V& size)
                                ORIME_INLINE { return select(size > limits<V>::max(), real{1}, product(size, scale)); };
        return copysign(polar_angle(scaled(up), copysign(select(large == 0, real{1}, scaled(across)), x)), y);
    }
};

} // namespace orime::detail::maths
