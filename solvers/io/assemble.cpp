// A counting sort by row, then a sort within those rows that need one. Both are stable.
#include "solvers/io/assemble.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

namespace orime::detail {
namespace {

template <class Visitor>
void for_each_with_mirror(matrix_symmetry symmetry, const std::vector<matrix_entry>& entries, Visitor visit) {
    for (const auto& [row, column, value] : entries) {
        visit(static_cast<std::size_t>(row), column, value);
        if (symmetry != matrix_symmetry::general && row != column)
            visit(static_cast<std::size_t>(column), row, symmetry == matrix_symmetry::skew ? -value : value);
    }
}

csr_matrix group_by_row(const matrix_header& header, const std::vector<matrix_entry>& entries) {
    csr_matrix matrix;
    matrix.rows = header.rows;
    matrix.columns = header.columns;

    // Counted two places on, start[row + 1] first serves as the row's cursor, and ends as the next row's start.
    std::vector<std::int64_t>& start = matrix.row_start;
    start.resize(static_cast<std::size_t>(header.rows) + 2);
    for_each_with_mirror(header.symmetry, entries, [&](std::size_t row, std::int32_t, double) { ++start[row + 2]; });
    std::partial_sum(start.begin(), start.end(), start.begin());
    matrix.column.resize(static_cast<std::size_t>(start.back()));
    matrix.value.resize(matrix.column.size());
    start.pop_back();

    for_each_with_mirror(header.symmetry, entries, [&](std::size_t row, std::int32_t column, double value) {
        const auto place = static_cast<std::size_t>(start[row + 1]++);
        matrix.column[place] = column;
        matrix.value[place] = value;
    });
    return matrix;
}

using row_buffer = std::vector<std::pair<std::int32_t, double>>;

void sort_row(std::span<std::int32_t> columns, std::span<double> values, row_buffer& buffer) {
    if (std::is_sorted(columns.begin(), columns.end())) return;
    buffer.clear();
    for (std::size_t k = 0; k < columns.size(); ++k) buffer.emplace_back(columns[k], values[k]);
    std::stable_sort(buffer.begin(), buffer.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    for (std::size_t k = 0; k < columns.size(); ++k) std::tie(columns[k], values[k]) = buffer[k];
}

void sort_and_merge_rows(csr_matrix& matrix) {
    row_buffer buffer;
    std::size_t begin = 0;
    std::size_t kept = 0;
    for (std::int64_t& row_end : std::span(matrix.row_start).subspan(1)) {
        const std::size_t length = static_cast<std::size_t>(row_end) - begin;
        const auto columns = std::span(matrix.column).subspan(begin, length);
        const auto values = std::span(matrix.value).subspan(begin, length);
        sort_row(columns, values, buffer);
        for (std::size_t k = 0; k < length; ++k) {
            if (k > 0 && columns[k] == matrix.column[kept - 1]) {
                matrix.value[kept - 1] += values[k];
            } else {
                matrix.column[kept] = columns[k];
                matrix.value[kept++] = values[k];
            }
        }
        begin += length;
        row_end = static_cast<std::int64_t>(kept);
    }
    matrix.column.resize(kept);
    matrix.value.resize(kept);
}

} // namespace

csr_matrix assemble_csr(const matrix_header& header, std::vector<matrix_entry> entries) {
    csr_matrix matrix = group_by_row(header, std::exchange(entries, {}));
    sort_and_merge_rows(matrix);
    matrix.column.shrink_to_fit();
    matrix.value.shrink_to_fit();
    return matrix;
}

} // namespace orime::detail
