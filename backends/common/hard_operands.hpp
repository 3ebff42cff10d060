// Makes operands a, b and c for which fma(a, b, c), a / b and sqrt(c) go wrong if they are only nearly exact.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

namespace orime::detail {

/// Returns the inverse of an odd number modulo 2^64. Each of Newton's steps doubles the bits that are right.
constexpr std::uint64_t modular_inverse(std::uint64_t odd) {
    std::uint64_t inverse = odd;
    for (int step = 0; step < 5; ++step) inverse *= 2 - odd * inverse;
    return inverse;
}

/// The same count always gives the same operands.
template <std::floating_point T>
std::vector<std::array<T, 3>> hard_operands(std::size_t count) {
    using limits = std::numeric_limits<T>;
    using word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    constexpr int digits = limits::digits;
    constexpr T e = limits::epsilon();
    constexpr std::array special{T{0},
                                 -T{0},
                                 T{1},
                                 limits::denorm_min(),
                                 limits::min(),
                                 limits::max(),
                                 -limits::max(),
                                 limits::infinity(),
                                 limits::quiet_NaN()};
    std::mt19937_64 random;
    const auto any = [&] { return std::bit_cast<T>(static_cast<word>(random())); };
    const auto any_or_special = [&] { return random() % 4 == 0 ? any() : special[random() % special.size()]; };
    const auto mantissa = [&] { return (random() | std::uint64_t{1} << 63) >> (64 - digits); };
    const auto scaled = [&](int exponent) {
        return std::ldexp(static_cast<T>(mantissa()), exponent - digits - static_cast<int>(random() % digits));
    };

    std::vector<std::array<T, 3>> all;
    for (int k = 1; all.size() < count; ++k) {
        all.push_back({any(), any(), any()});
        all.push_back({any_or_special(), any_or_special(), any_or_special()});
        all.push_back({scaled(limits::min_exponent + digits / 2), scaled(digits / 2), -scaled(limits::min_exponent)});
        const T a = scaled(0);
        const T b = scaled(0);
        all.push_back({a, b, k % 2 == 0 ? -(a * b) : -scaled(0) * a});
        // This root, and the sum of this product, lie just beside the middle between two numbers.
        const T step = static_cast<T>(k % 256) * e;
        all.push_back({1 + step, (k % 2 == 0 ? e : -e) / 2 * (1 - step), 1 + step});
        // So does this quotient: an odd number of half ulps, times the divisor, is within 1 of a representable number.
        const std::uint64_t divisor = mantissa() | 1;
        const std::uint64_t halves = modular_inverse(k % 2 == 0 ? divisor : -divisor) % (std::uint64_t{2} << digits);
        const T dividend = std::rint(std::fma(static_cast<T>(halves >> 1), std::ldexp(static_cast<T>(divisor), -digits),
                                              std::ldexp(static_cast<T>(divisor), -digits - 1)));
        all.push_back({dividend, static_cast<T>(divisor), 1 - step / 2});
    }
    all.resize(count);
    return all;
}

} // namespace orime::detail
