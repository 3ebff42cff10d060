// a(i,j) and a(j,i) may differ by  rounding * max(|a(i,j)|, |a(j,i)|) + cancellation * sqrt(|a(i,i) a(j,j)|).
// Both terms follow any scaling of rows and columns, so a change of units hides nothing.
#include "symmetry.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <span>

namespace orime::command {
namespace {

constexpr double rounding = 1e-9;        // One unit in the tenth digit.
constexpr double coarse_rounding = 1e-5; // One unit in the sixth, the last that printf writes by default.
constexpr double cancellation = 1e-13;   // An entry that should be zero keeps the error of the terms that made it.

double entry_at(const csr_matrix& matrix, std::size_t row, std::size_t column) {
    const auto columns = matrix.column.begin();
    const auto end = columns + matrix.row_start[row + 1];
    const auto wanted = static_cast<std::int32_t>(column);
    const auto found = std::lower_bound(columns + matrix.row_start[row], end, wanted);
    return found != end && *found == wanted ? matrix.value[static_cast<std::size_t>(found - columns)] : 0;
}

template <class Real>
std::ptrdiff_t shortest_digits(Real value) {
    std::array<char, 32> text{};
    char* const end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
    return std::count_if(text.begin(), std::find(text.begin(), end, 'e'), [](char c) { return c >= '0' && c <= '9'; });
}

// Whether the values were cut to between six and nine digits, or to single precision. Shorter ones are taken as
// exact, and a single long one among them is more likely a slip than a sign of the file's precision.
bool is_coarsely_rounded(std::span<const double> values) {
    std::int64_t rounded = 0;
    for (const double value : values) {
        const bool is_float =
            std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
        const std::ptrdiff_t digits = is_float ? shortest_digits(static_cast<float>(value)) : shortest_digits(value);
        if (digits > 9) return false;
        if (digits >= 6) ++rounded;
    }
    return rounded > 1;
}

} // namespace

void require_symmetric(std::string_view name, const csr_matrix& matrix) {
    const auto root_of_diagonal = [&](std::size_t i) { return std::sqrt(std::abs(entry_at(matrix, i, i))); };
    std::optional<bool> coarse; // Slow to find out, and seldom needed.

    for (std::size_t row = 0; row < static_cast<std::size_t>(matrix.rows); ++row) {
        for (std::int64_t k = matrix.row_start[row]; k < matrix.row_start[row + 1]; ++k) {
            const auto column = static_cast<std::size_t>(matrix.column[static_cast<std::size_t>(k)]);
            const double value = matrix.value[static_cast<std::size_t>(k)];
            const double mirror = entry_at(matrix, column, row);
            if (value == mirror) continue;

            const double noise = cancellation * root_of_diagonal(row) * root_of_diagonal(column);
            const double difference = (std::abs(value - mirror) - noise) / std::max(std::abs(value), std::abs(mirror));
            if (difference <= rounding) continue;
            if (difference <= coarse_rounding) {
                if (!coarse) coarse = is_coarsely_rounded(matrix.value);
                if (*coarse) continue;
            }
            throw input_error(
                fmt::format("{0}: the matrix is not symmetric: entry ({1}, {2}) is {3}, but entry ({2}, {1}) is {4}",
                            name, row + 1, column + 1, value, mirror));
        }
    }
}

} // namespace orime::command
