// a(i,j) and a(j,i) may differ by  rounding * max(|a(i,j)|, |a(j,i)|) + cancellation * sqrt(|a(i,i) a(j,j)|).
// Both terms follow any scaling of rows and columns, so a change of units hides nothing.
#include "symmetry.hpp"

#include "solvers/io/tasks.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cmath>
#include <limits>
#include <mutex>
#include <span>

namespace orime::command {
namespace {

constexpr double rounding = 1e-9;        // One unit in the tenth digit.
constexpr double coarse_rounding = 1e-5; // One unit in the sixth, the last that printf writes by default.
constexpr double cancellation = 1e-13;   // An entry that should be zero keeps the error of the terms that made it.

// The search has no branch that depends on the columns, since a processor could not predict it.
double entry_at(const csr_matrix& matrix, std::size_t row, std::size_t column) {
    const auto wanted = static_cast<std::int32_t>(column);
    auto place = static_cast<std::size_t>(matrix.row_start[row]);
    std::size_t length = static_cast<std::size_t>(matrix.row_start[row + 1]) - place;
    for (; length > 1; length -= length / 2) place += matrix.column[place + length / 2] <= wanted ? length / 2 : 0;
    return length == 1 && matrix.column[place] == wanted ? matrix.value[place] : 0;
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

class pair_judge {
public:
    explicit pair_judge(const csr_matrix& matrix) : matrix_(matrix) {}

    bool agree(std::size_t row, std::size_t column, double value, double mirror) {
        if (value == mirror) return true;
        const double size = std::max(std::abs(value), std::abs(mirror));
        if (std::abs(value - mirror) / size <= rounding) return true; // Without a search for the diagonal.
        const double noise = cancellation * root_of_diagonal(row) * root_of_diagonal(column);
        const double difference = (std::abs(value - mirror) - noise) / size;
        if (difference <= rounding) return true;
        return difference <= coarse_rounding && is_coarse();
    }

private:
    [[nodiscard]] double root_of_diagonal(std::size_t i) const { return std::sqrt(std::abs(entry_at(matrix_, i, i))); }

    // Slow to find out, and seldom needed.
    bool is_coarse() {
        std::call_once(asked_, [this] { coarse_ = is_coarsely_rounded(matrix_.value); });
        return coarse_;
    }

    const csr_matrix& matrix_;
    std::once_flag asked_;
    bool coarse_ = false;
};

// The usual case, with half the searches: each nonzero above the diagonal has its equal below, and there are no more.
bool is_exactly_symmetric(const csr_matrix& matrix) {
    std::atomic<bool> equal = true;
    std::atomic<std::int64_t> unmatched = 0;
    detail::run_on_rows(
        static_cast<std::size_t>(matrix.rows), matrix.value.size(), [&](std::size_t first, std::size_t last) {
            std::int64_t more_below = 0;
            for (std::size_t row = first; row < last && equal; ++row) {
                auto k = static_cast<std::size_t>(matrix.row_start[row]);
                for (const auto end = static_cast<std::size_t>(matrix.row_start[row + 1]); k < end; ++k) {
                    const auto column = static_cast<std::size_t>(matrix.column[k]);
                    if (column == row || matrix.value[k] == 0) continue;
                    more_below += column < row ? 1 : -1;
                    if (column > row && entry_at(matrix, column, row) != matrix.value[k]) equal = false;
                }
            }
            unmatched += more_below;
        });
    return equal && unmatched == 0;
}

} // namespace

void require_symmetric(std::string_view name, const csr_matrix& matrix) {
    if (is_exactly_symmetric(matrix)) return;
    pair_judge judge(matrix);
    detail::run_on_rows(
        static_cast<std::size_t>(matrix.rows), matrix.value.size(), [&](std::size_t first, std::size_t last) {
            for (std::size_t row = first; row < last; ++row) {
                for (std::int64_t k = matrix.row_start[row]; k < matrix.row_start[row + 1]; ++k) {
                    const auto column = static_cast<std::size_t>(matrix.column[static_cast<std::size_t>(k)]);
                    const double value = matrix.value[static_cast<std::size_t>(k)];
                    const double mirror = entry_at(matrix, column, row);
                    if (judge.agree(row, column, value, mirror)) continue;
                    throw input_error(fmt::format(
                        "{0}: the matrix is not symmetric: entry ({1}, {2}) is {3}, but entry ({2}, {1}) is {4}", name,
                        row + 1, column + 1, value, mirror));
                }
            }
        });
}

} // namespace orime::command
