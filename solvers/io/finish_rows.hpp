// From a file's entries to rows of a matrix, with the checks that need them all.
#pragma once

#include "solvers/io/assemble.hpp"

namespace orime::detail {

/// The list has all entries that lie in `rows` or are mirrored into them, and no others.
[[nodiscard]] csr_matrix finish_rows(const file_position& file, const matrix_header& header, entry_list list,
                                     index_run rows);

[[noreturn]] void refuse_overflowing_sum(const file_position& file, std::int64_t row, std::int64_t column);

} // namespace orime::detail
