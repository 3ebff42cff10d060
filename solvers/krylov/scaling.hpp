// Scaling by powers of two, which changes no bit of a result unless it averts an overflow or an underflow.
#pragma once

#include <orime/csr.hpp>
#include <orime/double_float.hpp>

#include <cmath>

namespace orime::detail {

template <real T>
T two_to_the(int exponent) {
    return cast<T>(std::ldexp(1.0, exponent));
}

/// 2^exponent as two factors, because it may lie beyond the range of T.
template <real T>
struct power_of_two {
    explicit power_of_two(int exponent)
        : first(two_to_the<T>(exponent / 2)), second(two_to_the<T>(exponent - exponent / 2)) {}

    T first;
    T second;
};

/// As std::ilogb, but 0 for zero, infinity and NaN, so that sums of exponents cannot overflow.
inline int exponent_of(double value) { return std::isfinite(value) && value != 0 ? std::ilogb(value) : 0; }

/// The exponent of the square root of A's typical size, given the range of its diagonal. Both must be positive.
inline int scale_exponent(double smallest, double largest) { return (std::ilogb(smallest) + std::ilogb(largest)) / 4; }

} // namespace orime::detail
