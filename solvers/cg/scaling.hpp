// Scaling by powers of two, which changes no bit of a result unless it averts an overflow or an underflow.
#pragma once

#include <orime/csr.hpp>

#include <cmath>

namespace orime::detail {

/// 2^exponent as two factors, because it may lie beyond the range of T.
template <real T>
struct power_of_two {
    explicit power_of_two(int exponent)
        : first(std::ldexp(T{1}, exponent / 2)), second(std::ldexp(T{1}, exponent - exponent / 2)) {}

    T first;
    T second;
};

/// The exponent of the square root of A's typical size, given the range of its diagonal. Both must be positive.
template <real T>
int root_exponent(T smallest, T largest) {
    return (std::ilogb(smallest) + std::ilogb(largest)) / 4;
}

} // namespace orime::detail
