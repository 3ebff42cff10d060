// The functions that take a root: cbrt, hypot and rsqrt.
#pragma once

#include <orime/detail/maths/wide.hpp>

namespace orime::detail::maths {

/// Uses Newton iterations without a division: one on the root's reciprocal, for doubles only, and then one on the root.
struct cbrt_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        using real = plain<V>;
        constexpr real third = real{1} / 3;
        const V a = abs(x);
        const split_number<V> parts = split(a);
        const V exponent = fma(parts.exponent, third, rounder<V>) - rounder<V>;
        const V left_over = fma(exponent, real{-3}, parts.exponent);
        const V cube = (parts.fraction + 1) * power_of_two(left_over);

        const V guess =
            polynomial(parts.fraction, constants<V>::cbrt) *
            select(left_over < 0, constants<V>::cbrt_two, select(left_over > 0, constants<V>::cbrt_half, real{1}));
        const V reciprocal =
            std::same_as<real, float> ? guess : fma(guess * third, fma(-cube * guess, guess * guess, real{1}), guess);
        const V inverse_square = reciprocal * reciprocal;
        const V root = cube * inverse_square;
        const wide<V> square = two_product(root, root);
        const V residual = fma(square.low, -root, fma(square.high, -root, cube));
        const V size = product(fma(residual, inverse_square * third, root), power_of_two(exponent));
        return copysign(select(a > 0, select(a < limits<V>::infinity(), size, a), a), x);
    }
};

struct hypot_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x, const V& y) {
        using real = plain<V>;
        constexpr real safe = by_type<V>(0x1p50, 0x1p400); // Squares up to here neither overflow nor underflow.
        constexpr real infinity = limits<V>::infinity();
        const auto steep = abs(y) > abs(x);
        const V large = abs(select(steep, y, x));
        const V small = abs(select(steep, x, y));
        const auto by_size = [&](real if_huge) ORIME_INLINE {
            return select(large > safe, if_huge, select(large < 1 / safe, 1 / if_huge, real{1}));
        };
        const V scale = by_size(1 / (safe * safe));
        const V a = large * scale;
        const V b = small * scale;
        const V length = product(sqrt(fma(a, a, b * b)), by_size(safe * safe));
        return select(large == infinity, infinity, select(small == infinity, infinity, length));
    }
};

struct rsqrt_algorithm {
    template <class V>
    ORIME_INLINE static V of(const V& x) {
        return 1 / sqrt(x);
    }
};

} // namespace orime::detail::maths
