#include "rounded_system.hpp"

#include <orime/double_float.hpp>
#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace orime::command {
namespace {

/// Compares magnitudes, and skips zeros. Both results are 1 if there is nothing else.
std::array<double, 2> least_and_greatest(std::span<const double> values, ranks& comm) {
    double least = std::numeric_limits<double>::max();
    double greatest = 0;
    for (const double value : values) {
        if (value != 0) least = std::min(least, std::abs(value));
        greatest = std::max(greatest, std::abs(value));
    }
    const std::array both = comm.fold_in_rank_order(std::array{least, greatest}, [&](auto& known) {
        known = {std::min(known[0], least), std::max(known[1], greatest)};
    });
    return both[1] == 0 ? std::array{1.0, 1.0} : both;
}

std::vector<double> diagonal_of(const csr_matrix& matrix, std::int64_t first_row) {
    std::vector<double> diagonal(static_cast<std::size_t>(matrix.rows));
    for (std::size_t row = 0, k = 0; row + 1 < matrix.row_start.size(); ++row)
        for (; k < static_cast<std::size_t>(matrix.row_start[row + 1]); ++k)
            if (static_cast<std::size_t>(matrix.column[k] - first_row) == row) diagonal[row] = matrix.value[k];
    return diagonal;
}

/// Estimates the exponent of the largest b(i) / a(i,i), which may itself be out of range.
int exponent_of_solution(std::span<const double> b, std::span<const double> diagonal, ranks& comm) {
    constexpr int none = std::numeric_limits<int>::min();
    int own = none;
    for (std::size_t row = 0; row < b.size(); ++row)
        if (b[row] != 0 && diagonal[row] != 0) own = std::max(own, std::ilogb(b[row]) - std::ilogb(diagonal[row]));
    const int largest = comm.fold_in_rank_order(own, [own](int& known) { known = std::max(known, own); });
    return largest == none ? 0 : largest;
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
rounded_system<T>::rounded_system(const linear_system& system, std::string_view name, ranks& comm) {
    const std::vector<double> diagonal = diagonal_of(system.matrix, comm.rows().first);
    const auto [least, greatest] = least_and_greatest(diagonal, comm);
    const int a_exponent = (std::ilogb(least) + std::ilogb(greatest)) / 2;
    if (std::ldexp(least, -a_exponent) < std::numeric_limits<float>::min())
        refuse_range(name, fmt::format("the diagonal goes from {} to {}", least, greatest));
    // Where b is large only because its rows are, as with a penalty, the rest of it must not underflow.
    const int b_exponent = std::min(std::ilogb(least_and_greatest(system.b, comm)[1]),
                                    a_exponent + exponent_of_solution(system.b, diagonal, comm));
    x_exponent_ = b_exponent - a_exponent;
    comm.agree([&] { value = rounded<T>(system.matrix.value, a_exponent, name, "the matrix"); });
    comm.agree([&] { b = rounded<T>(system.b, b_exponent, name, "the right-hand side"); });
    comm.agree([&] { x0 = rounded<T>(system.x0, x_exponent_, name, "the first guess"); });
}

template <class T>
std::vector<double> rounded_system<T>::restore(std::span<const T> x) const {
    std::vector<double> restored(x.size());
    std::ranges::transform(x, restored.begin(), [&](T entry) { return std::ldexp(cast<double>(entry), x_exponent_); });
    return restored;
}

template class rounded_system<float>;
template class rounded_system<double_float>;

// It works in long double, whose range holds every square.
double relative_residual(const linear_system& system, std::span<const double> x, ranks& comm) {
    const csr_matrix& a = system.matrix;
    const index_run own = comm.rows();
    std::vector<position> ghosts;
    for (const std::int32_t column : a.column)
        if (!own.contains(column)) ghosts.push_back({column, 0});
    std::ranges::sort(ghosts);
    ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());
    const auto own_x = [&](position place) { return x[static_cast<std::size_t>(place.row - own.first)]; };
    const std::vector<double> ghost_x = comm.ask(ghosts, own_x);
    const auto x_at = [&](position place) {
        if (own.contains(place.row)) return own_x(place);
        return ghost_x[static_cast<std::size_t>(std::ranges::lower_bound(ghosts, place) - ghosts.begin())];
    };

    std::vector<long double> residuals(system.b.begin(), system.b.end());
    for (std::size_t row = 0, k = 0; row < x.size(); ++row)
        for (; k < static_cast<std::size_t>(a.row_start[row + 1]); ++k)
            residuals[row] -= static_cast<long double>(a.value[k]) * x_at({a.column[k], 0});
    const auto [residual_squares, b_squares] =
        comm.fold_in_rank_order(std::array<long double, 2>{}, [&](auto& squares) {
            for (const long double residual : residuals) squares[0] += residual * residual;
            for (const long double entry : system.b) squares[1] += entry * entry;
        });
    if (!std::isfinite(residual_squares)) return std::numeric_limits<double>::infinity();
    return b_squares == 0 ? 0 : static_cast<double>(std::sqrt(residual_squares / b_squares));
}

} // namespace orime::command
