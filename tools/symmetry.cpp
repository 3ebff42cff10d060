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
#include <span>

namespace orime::command {
namespace {

constexpr double rounding = 1e-9;        // One unit in the tenth digit.
constexpr double coarse_rounding = 1e-5; // One unit in the sixth, the last that printf writes by default.
constexpr double cancellation = 1e-13;   // An entry that should be zero keeps the error of the terms that made it.

/// This process's entries, and those of the others that its own are judged by.
class entry_finder {
public:
    entry_finder(const csr_matrix& matrix, ranks& team) : matrix_(matrix), own_(team.rows()) {
        if (team.count() == 1) return;
        for (std::int64_t row = own_.first; row < own_.last; ++row)
            for (std::size_t k = start_of(row); k < start_of(row + 1); ++k)
                if (const std::int32_t column = matrix.column[k]; !own_.contains(column))
                    asked_.insert(asked_.end(), {{column, static_cast<std::int32_t>(row)}, {column, column}});
        std::ranges::sort(asked_);
        asked_.erase(std::unique(asked_.begin(), asked_.end()), asked_.end());
        answers_ = team.ask(asked_, [this](position place) { return at(place.row, place.column); });
    }

    [[nodiscard]] bool is_own(std::int32_t row) const { return own_.contains(row); }

    // The search has no branch that depends on the columns, since a processor could not predict it.
    [[nodiscard]] double at(std::int32_t row, std::int32_t column) const {
        if (!is_own(row))
            return answers_[static_cast<std::size_t>(std::ranges::lower_bound(asked_, position{row, column}) -
                                                     asked_.begin())];
        std::size_t place = start_of(row);
        std::size_t length = start_of(row + 1) - place;
        for (; length > 1; length -= length / 2) place += matrix_.column[place + length / 2] <= column ? length / 2 : 0;
        return length == 1 && matrix_.column[place] == column ? matrix_.value[place] : 0;
    }

    /// Calls work(visit) on threads. visit(f) calls f(row, column, value) for the entries in a run of the own rows.
    template <class Work>
    void share_among_threads(const Work& work) const {
        detail::run_on_rows(static_cast<std::size_t>(own_.size()), matrix_.value.size(),
                            [&](std::size_t first, std::size_t last) {
                                work([&](const auto& f) {
                                    for (auto row = own_.first + static_cast<std::int64_t>(first);
                                         row < own_.first + static_cast<std::int64_t>(last); ++row)
                                        for (std::size_t k = start_of(row), end = start_of(row + 1); k < end; ++k)
                                            f(static_cast<std::int32_t>(row), matrix_.column[k], matrix_.value[k]);
                                });
                            });
    }

private:
    [[nodiscard]] std::size_t start_of(std::int64_t row) const {
        return static_cast<std::size_t>(matrix_.row_start[static_cast<std::size_t>(row - own_.first)]);
    }

    const csr_matrix& matrix_;
    index_run own_;
    std::vector<position> asked_;
    std::vector<double> answers_;
};

template <class Real>
std::ptrdiff_t shortest_digits(Real value) {
    std::array<char, 32> text{};
    char* const end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
    return std::count_if(text.begin(), std::find(text.begin(), end, 'e'), [](char c) { return c >= '0' && c <= '9'; });
}

// Whether the values were cut to between six and nine digits, or to single precision. Shorter ones are taken as
// exact, and a single long one among them is more likely a slip than a sign of the file's precision.
bool is_coarsely_rounded(std::span<const double> values, ranks& team) {
    std::int64_t rounded = 0;
    std::ptrdiff_t digits = 0;
    for (const double value : values) {
        const bool is_float =
            std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
        digits = is_float ? shortest_digits(static_cast<float>(value)) : shortest_digits(value);
        if (digits > 9) break;
        if (digits >= 6) ++rounded;
    }
    return team.sum(digits > 9 ? 1 : 0) == 0 && team.sum(rounded) > 1;
}

// The usual case, with half the searches: each nonzero above the diagonal has its equal below, and there are no more.
bool is_exactly_symmetric(const entry_finder& entries) {
    std::atomic<bool> equal = true;
    std::atomic<std::int64_t> unmatched = 0;
    entries.share_among_threads([&](const auto& visit) {
        std::int64_t more_below = 0;
        bool all_equal = equal;
        visit([&](std::int32_t row, std::int32_t column, double value) {
            if (column == row || value == 0) return;
            if (entries.is_own(column)) more_below += column < row ? 1 : -1;
            if (column > row || !entries.is_own(column)) all_equal = all_equal && entries.at(column, row) == value;
        });
        unmatched += more_below;
        if (!all_equal) equal = false;
    });
    return equal && unmatched == 0;
}

void require_within(double tolerance, std::string_view name, const entry_finder& entries) {
    const auto root_of_diagonal = [&](std::int32_t i) { return std::sqrt(std::abs(entries.at(i, i))); };
    entries.share_among_threads([&](const auto& visit) {
        visit([&](std::int32_t row, std::int32_t column, double value) {
            const double mirror = entries.at(column, row);
            if (value == mirror) return;
            const double size = std::max(std::abs(value), std::abs(mirror));
            if (std::abs(value - mirror) / size <= tolerance) return; // Without a search for the diagonal.
            const double noise = cancellation * root_of_diagonal(row) * root_of_diagonal(column);
            if ((std::abs(value - mirror) - noise) / size <= tolerance) return;
            throw input_error(
                fmt::format("{0}: the matrix is not symmetric: entry ({1}, {2}) is {3}, but entry ({2}, {1}) is {4}",
                            name, row + 1, column + 1, value, mirror));
        });
    });
}

} // namespace

void require_symmetric(std::string_view name, const csr_matrix& matrix, ranks& team) {
    const entry_finder entries(matrix, team);
    const bool is_exact = is_exactly_symmetric(entries);
    const auto require = [&](double tolerance) {
        team.agree([&] {
            if (!is_exact) require_within(tolerance, name, entries);
        });
    };
    try {
        require(rounding);
    } catch (const input_error&) {
        if (!is_coarsely_rounded(matrix.value, team)) throw; // Slow to find out, and seldom needed.
        require(coarse_rounding);
    }
}

} // namespace orime::command
