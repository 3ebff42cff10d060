#include "solvers/io/finish_rows.hpp"

#include "solvers/io/mirrored_pairs.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace orime::detail {
namespace {

void require_finite_sums(const file_position& file, const csr_matrix& matrix, std::int64_t first_row) {
    const auto overflow = std::ranges::find_if(matrix.value, [](double v) { return std::isinf(v); });
    if (overflow == matrix.value.end()) return;
    const std::int64_t place = overflow - matrix.value.begin();
    const auto next_row = std::ranges::upper_bound(matrix.row_start, place);
    refuse_overflowing_sum(file, first_row + (next_row - matrix.row_start.begin()) - 1,
                           matrix.column[static_cast<std::size_t>(place)]);
}

} // namespace

void refuse_overflowing_sum(const file_position& file, std::int64_t row, std::int64_t column) {
    throw input_error(fmt::format("{}: the repeats of entry ({}, {}) add up to more than a double can hold",
                                  file.path().string(), row + 1, column + 1));
}

csr_matrix finish_rows(const file_position& file, const matrix_header& header, entry_list list, index_run rows) {
    auto [matrix, had_repeats] = assemble_csr(header, list.entries(), rows);
    if (had_repeats) {
        if (header.symmetry != matrix_symmetry::general) refuse_mirrored_pairs(file, list);
        require_finite_sums(file, matrix, rows.first);
        list = {}; // Shrinking copies.
        matrix.column.shrink_to_fit();
        matrix.value.shrink_to_fit();
    }
    return std::move(matrix);
}

} // namespace orime::detail
