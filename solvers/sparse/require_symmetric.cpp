// a(i,j) and a(j,i) may differ by  rounding * max(|a(i,j)|, |a(j,i)|) + cancellation * sqrt(|a(i,i) a(j,j)|).
// Both terms follow any scaling of rows and columns, so a change of units hides nothing.
#include "solvers/sparse/require_symmetric.hpp"

#include "solvers/sparse/entry_finder.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace orime::detail {
namespace {

template <class Real>
std::ptrdiff_t shortest_digits(Real value) {
    std::array<char, 32> text{};
    char* const end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
    return std::count_if(text.begin(), std::find(text.begin(), end, 'e'), [](char c) { return c >= '0' && c <= '9'; });
}

// Whether the values were cut to between six and nine digits, or to single precision. Shorter ones are taken as
// exact, and a single long one among them is more likely a slip than a sign of their precision.
bool is_coarsely_rounded(std::span<const double> values, const row_owners& comm) {
    std::int64_t rounded = 0;
    std::ptrdiff_t digits = 0;
    for (const double value : values) {
        const bool is_float =
            std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
        digits = is_float ? shortest_digits(static_cast<float>(value)) : shortest_digits(value);
        if (digits > 9) break;
        if (digits >= 6) ++rounded;
    }
    return comm.sum(digits > 9 ? 1 : 0) == 0 && comm.sum(rounded) > 1;
}

struct triangle_summary {
    bool is_exactly_symmetric;
    bool has_lower;
    bool has_upper;
};

// The usual case needs half the searches: each nonzero above the diagonal has its equal below, and there are no more.
template <real T>
triangle_summary compare_triangles(const entry_finder<T>& entries, const row_owners& comm) {
    std::atomic<bool> equal = true;
    std::atomic<std::int64_t> all_below = 0, all_above = 0;
    entries.for_each_in_parallel([&](const auto& visit) {
        std::int64_t below = 0, above = 0;
        bool all_equal = equal;
        visit([&](std::int32_t row, std::int32_t column, double value) {
            if (column == row || value == 0) return;
            ++(column < row ? below : above);
            if (column > row) all_equal = all_equal && entries.at(column, row) == value;
        });
        all_below += below;
        all_above += above;
        if (!all_equal) equal = false;
    });
    const std::int64_t below = comm.sum(all_below), above = comm.sum(all_above);
    return {comm.sum(equal ? 0 : 1) == 0 && below == above, below > 0, above > 0};
}

template <real T>
[[noreturn]] void refuse_pair(matrix_position place, double value, double mirror, const triangle_summary& triangles) {
    using shown = std::conditional_t<std::same_as<T, float>, float, double>;
    std::string cause = "CG needs a symmetric matrix, so look for a mistake in the assembly, or for rows that were "
                        "scaled without their columns";
    if (!triangles.has_lower || !triangles.has_upper)
        cause = fmt::format("it has only its {} triangle, so give both, or let a file's banner say \"symmetric\"",
                            triangles.has_lower ? "lower" : "upper");
    else if (value == 0 || mirror == 0)
        cause = "CG needs a symmetric matrix, so look for an entry that was stored on one side only, or for a column "
                "that was cleared without its row";
    throw input_error(fmt::format(
        "the matrix is not symmetric: entry ({0}, {1}) is {2}, but entry ({1}, {0}) is {3}, counting from 1; {4}; "
        "if it is meant to be unsymmetric, use bicgstab_solver or \"orime bicgstab\"",
        place.row + 1, place.column + 1, static_cast<shown>(value), static_cast<shown>(mirror), cause));
}

/// Says whether the column of a fixed row had to be excused.
template <real T>
bool require_within(symmetry_tolerance allowed, const entry_finder<T>& entries, const triangle_summary& triangles) {
    const auto root_of_diagonal = [&](std::int32_t i) { return std::sqrt(std::abs(entries.at(i, i))); };
    // One triangle of a red-black ordering looks like fixed rows too, so there only those of the identity count.
    const auto is_excused = [&](std::int32_t row, std::int32_t column) {
        const double diagonal = entries.diagonal_if_alone(column);
        return triangles.has_lower && triangles.has_upper ? diagonal != 0 : diagonal == 1 && entries.at(row, row) != 1;
    };
    std::atomic<bool> has_excused = false;
    entries.for_each_in_parallel([&](const auto& visit) {
        visit([&](std::int32_t row, std::int32_t column, double value) {
            if (value == 0 || row == column) return; // A zero is judged with its mirror.
            const double mirror = entries.at(column, row);
            const double size = std::max(std::abs(value), std::abs(mirror));
            if (std::abs(value - mirror) / size <= allowed.rounding) return; // This spares finding the diagonal.
            const double noise = allowed.cancellation * root_of_diagonal(row) * root_of_diagonal(column);
            if (is_excused(row, column))
                has_excused = true;
            else if ((std::abs(value - mirror) - noise) / size > allowed.rounding)
                refuse_pair<T>({row, column}, value, mirror, triangles);
        });
    });
    return has_excused;
}

} // namespace

template <real T>
std::optional<std::vector<T>> require_symmetric(std::span<const std::int64_t> start,
                                                std::span<const std::int32_t> column, std::span<const T> value,
                                                const row_owners& comm) {
    const entry_finder<T> entries(start, column, value, comm);
    const triangle_summary triangles = compare_triangles(entries, comm);
    if (triangles.is_exactly_symmetric) return std::nullopt;

    bool needs_fixed_rows = false;
    const auto require = [&](symmetry_tolerance allowed) {
        comm.agree([&] { needs_fixed_rows = require_within(allowed, entries, triangles); });
    };
    if constexpr (std::same_as<T, double>) {
        try {
            require(fine_tolerance);
        } catch (const input_error&) {
            if (!is_coarsely_rounded(value, comm)) throw; // This test is slow, and seldom needed.
            require(coarse_tolerance);
        }
    } else {
        require(coarse_tolerance); // Rounding to T has erased the digits that would tell.
    }
    if (comm.sum(needs_fixed_rows ? 1 : 0) == 0) return std::nullopt;

    std::vector<T> fixed;
    fixed.reserve(static_cast<std::size_t>(comm.own.size()));
    for (std::int64_t row = comm.own.first; row < comm.own.last; ++row)
        fixed.push_back(cast<T>(entries.diagonal_if_alone(static_cast<std::int32_t>(row))));
    return fixed;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define ORIME_INSTANTIATE(T)                                                                                           \
    template std::optional<std::vector<T>> require_symmetric(                                                          \
        std::span<const std::int64_t>, std::span<const std::int32_t>, std::span<const T>, const row_owners&);
// NOLINTEND(bugprone-macro-parentheses)
ORIME_INSTANTIATE(float)
ORIME_INSTANTIATE(double)
ORIME_INSTANTIATE(double_float)
#undef ORIME_INSTANTIATE

} // namespace orime::detail
