// The elementary functions as a table, operands for them, and their results on the default device.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

// clang-format off
/// Calls X(name, operands, the most ulps of error, low, high). Between low and high the results vary most.
#define EACH_FUNCTION(X) \
    X(exp, 1, 1, -1, 1) X(exp2, 1, 1, -1, 1) X(expm1, 1, 1, -1.1, 1.1) X(log, 1, 1, 0.3, 3) \
    X(log2, 1, 1, 0.3, 3) X(log10, 1, 1, 0.3, 3) X(log1p, 1, 1, -1, 2) X(pow, 2, 2, 0.6, 1.5) \
    X(sin, 1, 1, -7, 7) X(cos, 1, 1, -7, 7) X(tan, 1, 2, -7, 7) X(asin, 1, 2, -1, 1) \
    X(acos, 1, 2, -1, 1) X(atan, 1, 2, -3, 3) X(atan2, 2, 2, -3, 3) X(sinh, 1, 2, -2, 2) \
    X(cosh, 1, 2, -2, 2) X(tanh, 1, 2, -2, 2) X(erf, 1, 2, -2, 2) X(erfc, 1, 2, -1, 28) \
    X(cbrt, 1, 2, -8, 8) X(hypot, 2, 2, -2, 2) X(rsqrt, 1, 2, 1, 4)
// clang-format on
#define OPERANDS_1(x, y) x
#define OPERANDS_2(x, y) x, y

namespace maths_test {

struct function {
    std::string_view name;
    int operands;
    int most_ulps;
    double low, high;
};

#define DESCRIBE(name, ...) function{#name, __VA_ARGS__},
inline constexpr std::array functions{EACH_FUNCTION(DESCRIBE)};
#undef DESCRIBE

/// A row of equal length for each function. Those with one operand ignore y.
template <class T>
struct operands {
    std::vector<T> x, y;

    [[nodiscard]] std::size_t row_length() const { return x.size() / functions.size(); }
    [[nodiscard]] std::size_t row_of(std::size_t k) const { return k / row_length(); }
};

/// Zeros, infinities, NaN, the ends of the type and of each function's range, and hard angles; in all pairs.
template <class T>
operands<T> special_operands();

/// Any bits, any moderate size, and the places where each function is hard.
template <class T>
operands<T> random_operands(std::size_t row_length, std::uint64_t seed);

/// These two run on the default device.
template <class T>
void evaluate(const operands<T>& given, std::vector<T>& results);
template <class T>
std::vector<T> evaluate_fast(const operands<T>& given);

/// Outside any kernel.
template <class T>
T evaluate_plainly(std::size_t row, T x, T y);

/// In units of T's last place at the exact value. A wrong sign, NaN or infinity, or a missed zero, is infinitely wrong.
template <class T>
double ulps(T found, long double exact) {
    using limits = std::numeric_limits<T>;
    constexpr double wrong = std::numeric_limits<double>::infinity();
    if (std::isnan(found) || std::isnan(exact)) return std::isnan(found) && std::isnan(exact) ? 0 : wrong;
    if (std::signbit(found) != std::signbit(exact)) return wrong;
    if (exact == 0 || std::isinf(static_cast<T>(exact))) return found == static_cast<T>(exact) ? 0 : wrong;
    const int exponent = std::max(std::ilogb(exact), limits::min_exponent - 1);
    return static_cast<double>(std::ldexp(std::abs(found - exact), limits::digits - 1 - exponent));
}

} // namespace maths_test
