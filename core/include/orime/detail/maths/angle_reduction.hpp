// Range reduction: writes an angle as a multiple of pi / 2 plus a remainder of at most pi / 4.
#pragma once

#include <orime/detail/maths/wide.hpp>

#include <array>

namespace orime::detail::maths {

template <class V>
struct reduced_angle {
    wide<V> rest; ///< This must come first, or clang++ 14 does not vectorise floats.
    V quadrant;   ///< Its two lowest bits hold the multiple of pi / 2, modulo 4.
};

/// Cody and Waite's reduction, with pi / 2 in three pieces.
template <class V>
ORIME_INLINE inline reduced_angle<V> reduce_moderate_angle(const V& a) {
    const V quadrant = fma(a, constants<V>::two_over_pi, rounder<V>);
    const V minus_k = rounder<V> - quadrant;
    const wide<V> second = two_product(minus_k, constants<V>::half_pi[1]);
    const wide<V> rest = fast_two_sum(fma(minus_k, constants<V>::half_pi[0], a), second.high);
    return {{rest.high, rest.low + fma(minus_k, constants<V>::half_pi[2], second.low)}, quadrant};
}

template <class V>
inline constexpr unsigned word_bits = 8 * sizeof(word<V>);

/// Returns the four words that begin with the one that holds bit `position`. It halves the candidates with masks,
/// because a table lookup would be a gather on a CPU, and would serialise a GPU's lanes.
template <class V, class Word, class Words, std::size_t... K>
ORIME_INLINE inline std::array<Word, 4> words_at(const Word& position, const Words& words, std::index_sequence<K...>) {
    constexpr std::size_t step = sizeof...(K) - 3;
    const Word mask = 0 - ((position >> std::countr_zero(step * word_bits<V>)) & 1);
    std::array<Word, sizeof...(K)> half{(words[K] ^ ((words[K] ^ words[K + step]) & mask))...};
    if constexpr (step == 1)
        return half;
    else
        return words_at<V>(position, half, std::make_index_sequence<step / 2 + 3>{});
}

/// Returns the fractional part of ulp(a) / (2 pi) as the sum of four numbers, each with two spare bits.
template <class V>
ORIME_INLINE inline std::array<V, 4> turns_per_last_place(const V& a) {
    using whole = like<word<V>, V>;
    constexpr int width = word_bits<V>;
    constexpr int piece = limits<V>::digits - 2;
    const whole position = (bits_of(a) >> fraction_bits<V>)-word<V>{exponent_bias<V>};
    const std::array<whole, 4> words = words_at<V>(position, constants<V>::turns_per_radian,
                                                   std::make_index_sequence<limits<V>::max_exponent / width / 2 + 3>{});
    const whole shift = position & (width - 1);
    const auto aligned = [&](std::size_t k) ORIME_INLINE {
        return (words[k] << shift) | ((words[k + 1] >> 1) >> (shift ^ (width - 1)));
    };
    const std::array<whole, 3> window{aligned(0), aligned(1), aligned(2)};
    const auto number = [](const whole& top_bits, plain<V> unit) ORIME_INLINE {
        return with_bits<V>((top_bits >> (width - piece)) | std::bit_cast<word<V>>(2 * unit)) - 2 * unit;
    };
    return {number(window[0], 1), number((window[0] << piece) | (window[1] >> (width - piece)), two_to<V, -piece>),
            number((window[1] << (2 * piece - width)) | (window[2] >> (2 * width - 2 * piece)), two_to<V, -2 * piece>),
            number(window[2] << (3 * piece - 2 * width), two_to<V, -3 * piece>)};
}

/// Payne and Hanek's reduction, for a finite a of at least 1. It is exact until the multiples of pi / 2 are removed.
template <class V>
ORIME_INLINE inline reduced_angle<V> reduce_huge_angle(const V& a) {
    using real = plain<V>;
    constexpr real past_mantissa = two_to<V, limits<V>::digits>;
    const std::array<V, 4> turns = turns_per_last_place(a);
    const V mantissa = with_bits<V>((bits_of(a) & fraction_mask<V>) | std::bit_cast<word<V>>(past_mantissa / 2));

    const V first = fma(mantissa, turns[0], past_mantissa - fma(mantissa, turns[0], past_mantissa));
    // Adding 8 rounds off the bits that `first` cannot hold.
    const wide<V> second = wide_fma(mantissa, turns[1], real{8});
    const V quadrant = fma(first + second.high, real{4}, rounder<V>);
    const V coarse = fma(rounder<V> - quadrant, real{0.25}, second.high) + first;

    const wide<V> third = two_product(mantissa, turns[2]);
    const wide<V> finer = fast_two_sum(coarse, second.low);
    const wide<V> finest = fast_two_sum(finer.high, third.high);
    const V low = (finer.low + finest.low) + fma(mantissa, turns[3], third.low);
    return {wide_product<V>({finest.high, low}, 4 * constants<V>::half_pi[0], 4 * constants<V>::half_pi[1]), quadrant};
}

/// `a` must not be negative, and the remainder is NaN unless it is finite. A GPU skips the Payne-Hanek path unless a
/// lane needs it, and a CPU's vectors compute both paths and blend them.
template <class V>
ORIME_INLINE inline reduced_angle<V> reduce_angle(const V& a) {
    const reduced_angle<V> moderate = reduce_moderate_angle(a);
    V quadrant = moderate.quadrant, high = moderate.rest.high, low = moderate.rest.low;
    if constexpr (traced<V>)
        for (const value_id variable : {quadrant.id(), high.id(), low.id()}) trace::mark_register_only(variable);
    when(a > by_type<V>(0x1p16, 0x1p32), [&]() ORIME_INLINE {
        const reduced_angle<V> huge = reduce_huge_angle(a);
        quadrant = huge.quadrant;
        high = fma(a, plain<V>{0}, huge.rest.high);
        low = huge.rest.low;
    });
    return {{high, low}, quadrant};
}

} // namespace orime::detail::maths
