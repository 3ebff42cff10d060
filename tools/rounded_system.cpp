#include "rounded_system.hpp"

#include <orime/double_float.hpp>
#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace orime::command {
namespace {

/// Of the magnitudes, zeros aside. Both are 1 if there is nothing else.
std::pair<double, double> least_and_greatest(std::span<const double> values) {
    double least = std::numeric_limits<double>::max();
    double greatest = 0;
    for (const double value : values) {
        if (value != 0) least = std::min(least, std::abs(value));
        greatest = std::max(greatest, std::abs(value));
    }
    return greatest == 0 ? std::pair(1.0, 1.0) : std::pair(least, greatest);
}

std::vector<double> diagonal_of(const csr_matrix& matrix) {
    std::vector<double> diagonal;
    for (std::size_t row = 0, k = 0; row + 1 < matrix.row_start.size(); ++row)
        for (; k < static_cast<std::size_t>(matrix.row_start[row + 1]); ++k)
            if (static_cast<std::size_t>(matrix.column[k]) == row) diagonal.push_back(matrix.value[k]);
    return diagonal;
}

[[noreturn]] void refuse_range(std::string_view name, std::string_view reason) {
    throw input_error(fmt::format("{}: {}, beyond the range of a float; use --precision double", name, reason));
}

/// What underflows is negligible beside the rest, and the final residual would show it if not.
template <class T>
std::vector<T> rounded(std::span<const double> values, int exponent, std::string_view name, std::string_view role) {
    std::vector<T> result;
    result.reserve(values.size());
    for (const double value : values)
        if (!isfinite(result.emplace_back(cast<T>(std::ldexp(value, -exponent)))))
            refuse_range(name, fmt::format("{} has {}, where values near {:.0e} are expected", role, value,
                                           std::ldexp(1.0L, exponent)));
    return result;
}

} // namespace

template <class T>
rounded_system<T>::rounded_system(const linear_system& system, std::string_view name) {
    const auto [least, greatest] = least_and_greatest(diagonal_of(system.matrix));
    const int a_exponent = (std::ilogb(least) + std::ilogb(greatest)) / 2;
    if (std::ldexp(least, -a_exponent) < std::numeric_limits<float>::min())
        refuse_range(name, fmt::format("the diagonal goes from {} to {}", least, greatest));
    const int b_exponent = std::ilogb(least_and_greatest(system.b).second);
    x_exponent_ = b_exponent - a_exponent;
    value = rounded<T>(system.matrix.value, a_exponent, name, "the matrix");
    b = rounded<T>(system.b, b_exponent, name, "the right-hand side");
    x0 = rounded<T>(system.x0, x_exponent_, name, "the first guess");
}

template <class T>
std::vector<double> rounded_system<T>::restore(std::span<const T> x) const {
    std::vector<double> restored(x.size());
    std::ranges::transform(x, restored.begin(), [&](T entry) { return std::ldexp(cast<double>(entry), x_exponent_); });
    return restored;
}

template class rounded_system<float>;
template class rounded_system<double_float>;

// In long double, whose range holds every square.
double relative_residual(const linear_system& system, std::span<const double> x) {
    const csr_matrix& a = system.matrix;
    long double residual_squares = 0;
    long double b_squares = 0;
    for (std::size_t row = 0, k = 0; row < x.size(); ++row) {
        long double residual = system.b[row];
        b_squares += residual * residual;
        for (; k < static_cast<std::size_t>(a.row_start[row + 1]); ++k)
            residual -= static_cast<long double>(a.value[k]) * x[static_cast<std::size_t>(a.column[k])];
        residual_squares += residual * residual;
    }
    if (!std::isfinite(residual_squares)) return std::numeric_limits<double>::infinity();
    return b_squares == 0 ? 0 : static_cast<double>(std::sqrt(residual_squares / b_squares));
}

} // namespace orime::command
