// Reads the body of a Matrix Market file, holding it to what the header promised.
#pragma once

#include "solvers/io/entry_list.hpp"
#include "solvers/io/header.hpp"
#include "solvers/io/line_reader.hpp"

namespace orime::detail {

/// Reads to the end, so that surplus entries and bad checksums are found. The first mistake in the file is reported.
[[nodiscard]] entry_list read_entries(line_reader& reader, const matrix_header& header);

} // namespace orime::detail
