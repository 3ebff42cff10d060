// Turns a list of entries into compressed rows.
#pragma once

#include "solvers/io/entries.hpp"
#include "solvers/io/header.hpp"

#include <orime/csr.hpp>

#include <vector>

namespace orime::detail {

/// Mirrors a stored triangle, sorts each row, and adds up repeated entries in the order of the list.
[[nodiscard]] csr_matrix assemble_csr(const matrix_header& header, std::vector<matrix_entry> entries);

} // namespace orime::detail
