// Checks of the user's CSR arrays. Each throws input_error that says which entry is wrong.
#pragma once

#include "solvers/sparse/vector_ref.hpp"

#include <orime/csr.hpp>
#include <orime/double_float.hpp>
#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace orime::detail {

struct csr_access {
    template <real T>
    static auto arrays(const csr_view<T>& matrix) {
        using values = vector_ref<const T>;
        return std::tuple(matrix.row_start_, matrix.column_,
                          matrix.value_array_ != nullptr ? values(*matrix.value_array_) : values(matrix.value_span_));
    }
};

/// Calls `use` with a span of signed integers on the host. An unsigned index that turns negative was out of range
/// anyway.
template <class Use>
void with_indices(const index_span& indices, const Use& use) {
    const void* data = indices.owner && indices.size > 0 ? read_on_host(*indices.owner) : indices.data;
    if (indices.width == 4)
        use(std::span(static_cast<const std::int32_t*>(data), indices.size));
    else
        use(std::span(static_cast<const std::int64_t*>(data), indices.size));
}

inline void check_row_count(std::size_t rows) {
    constexpr std::size_t most_rows = std::numeric_limits<std::int32_t>::max();
    if (rows > most_rows)
        throw input_error(fmt::format("the matrix has {} rows, and the limit is {}", rows, most_rows));
}

inline void check_starts(std::span<const std::int64_t> start, std::size_t columns, std::size_t values) {
    if (start.empty()) throw input_error("row_start is empty; it needs one entry more than there are rows");
    if (start[0] != 0) throw input_error(fmt::format("row_start[0] is {}, but indices start at 0", start[0]));
    if (const auto fall = std::ranges::is_sorted_until(start); fall != start.end())
        throw input_error(
            fmt::format("row_start[{}] is {}, less than the {} before it", fall - start.begin(), *fall, fall[-1]));
    if (const auto entries = static_cast<std::size_t>(start.back()); entries != columns || entries != values)
        throw input_error(
            fmt::format("row_start ends at {}, but there are {} columns and {} values", entries, columns, values));
}

template <class Index>
void check_columns(std::span<const Index> columns, std::int64_t rows) {
    const auto wrong = std::ranges::find_if(columns, [&](Index column) { return column < 0 || column >= rows; });
    if (wrong != columns.end())
        throw input_error(fmt::format("column[{}] is {}, but a matrix of {} rows has columns 0 to {}",
                                      wrong - columns.begin(), *wrong, rows, rows - 1));
}

template <real T>
void require_finite(std::span<const std::int64_t> start, std::span<const std::int32_t> column,
                    std::span<const T> values, std::int64_t first_row) {
    const auto wrong = std::ranges::find_if_not(values, isfinite);
    if (wrong == values.end()) return;
    const auto k = wrong - values.begin();
    throw input_error(fmt::format("the matrix has {} in row {}, column {}, counting from 1", cast<double>(*wrong),
                                  first_row + (std::ranges::upper_bound(start, k) - start.begin()),
                                  column[static_cast<std::size_t>(k)] + 1));
}

} // namespace orime::detail
