#include "solvers/sparse/checked_csr.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace orime::detail {

struct csr_access {
    template <real T>
    static auto arrays(const csr_view<T>& matrix) {
        return std::tuple(matrix.row_start_, matrix.column_, matrix.value_);
    }
};

namespace {

/// Calls `use` with a span of signed integers. An unsigned index that turns negative was out of range anyway.
template <class Use>
void with_indices(const index_span& indices, const Use& use) {
    if (indices.width == 4)
        use(std::span(static_cast<const std::int32_t*>(indices.data), indices.size));
    else
        use(std::span(static_cast<const std::int64_t*>(indices.data), indices.size));
}

void check_starts(std::span<const std::int64_t> start, std::size_t columns, std::size_t values) {
    if (start.empty()) throw input_error("row_start is empty; it needs one entry more than there are rows");
    if (start[0] != 0) throw input_error(fmt::format("row_start[0] is {}, but indices start at 0", start[0]));
    if (const auto fall = std::ranges::is_sorted_until(start); fall != start.end())
        throw input_error(
            fmt::format("row_start[{}] is {}, less than the {} before it", fall - start.begin(), *fall, fall[-1]));
    if (const auto entries = static_cast<std::size_t>(start.back()); entries != columns || entries != values)
        throw input_error(
            fmt::format("row_start ends at {}, but there are {} columns and {} values", entries, columns, values));
}

} // namespace

template <real T>
checked_csr<T>::checked_csr(const csr_view<T>& given) {
    const auto [starts, columns, values] = csr_access::arrays(given);
    constexpr std::size_t most_rows = std::numeric_limits<std::int32_t>::max();
    if (starts.size > most_rows + 1)
        throw input_error(fmt::format("the matrix has {} rows, and the limit is {}", starts.size - 1, most_rows));
    with_indices(starts, [this](auto indices) { start_.assign(indices.begin(), indices.end()); });
    check_starts(start_, columns.size, values.size());
    value_ = values;
    with_indices(columns, [this](auto indices) { this->take_entries(indices); });
}

template <real T>
template <class Index>
void checked_csr<T>::take_entries(std::span<const Index> columns) {
    diagonal_.resize(start_.size() - 1);
    bool sorted = true;
    for (std::size_t row = 0, k = 0; row < diagonal_.size(); ++row) {
        for (Index previous = 0; k < static_cast<std::size_t>(start_[row + 1]); previous = columns[k++]) {
            const auto column = static_cast<std::size_t>(columns[k]);
            if (column >= diagonal_.size())
                throw input_error(fmt::format("column[{}] is {}, but a matrix of {} rows has columns 0 to {}", k,
                                              columns[k], rows(), rows() - 1));
            if (!isfinite(value_[k]))
                throw input_error(fmt::format("the matrix has {} in row {}, column {}, counting from 1",
                                              cast<double>(value_[k]), row + 1, column + 1));
            if (column == row) diagonal_[row] += value_[k];
            sorted &= previous <= columns[k];
        }
    }
    if constexpr (std::same_as<Index, std::int32_t>) {
        column_ = columns;
        if (sorted) return;
    }
    own_column_.assign(columns.begin(), columns.end());
    column_ = own_column_;
    if (!sorted) sort_rows();
}

template <real T>
void checked_csr<T>::sort_rows() {
    own_value_.assign(value_.begin(), value_.end());
    value_ = own_value_;
    std::vector<std::pair<std::int32_t, T>> entries;
    for (std::size_t row = 0; row < diagonal_.size(); ++row) {
        auto next = static_cast<std::size_t>(start_[row]);
        entries.clear();
        for (std::size_t k = next; k < static_cast<std::size_t>(start_[row + 1]); ++k)
            entries.emplace_back(own_column_[k], own_value_[k]);
        std::ranges::sort(entries);
        for (const auto& [column, value] : entries) {
            own_column_[next] = column;
            own_value_[next++] = value;
        }
    }
}

template class checked_csr<float>;
template class checked_csr<double>;
template class checked_csr<double_float>;

} // namespace orime::detail
