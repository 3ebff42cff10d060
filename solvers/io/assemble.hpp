// Turns a list of entries into compressed rows.
#pragma once

#include "solvers/io/entry_list.hpp"
#include "solvers/io/header.hpp"

#include <orime/csr.hpp>
#include <orime/detail/share.hpp>

namespace orime::detail {

struct assembly {
    csr_matrix matrix;
    bool had_repeats = false; ///< The matrix then has capacity to spare.
};

/// Mirrors a stored triangle, sorts each row, and adds up repeated entries in the order of the list.
/// Each entry, or its mirror image, must lie in `rows`. The list of a general matrix is left in another order.
[[nodiscard]] assembly assemble_csr(const matrix_header& header, std::span<matrix_entry> entries, index_run rows);

} // namespace orime::detail
