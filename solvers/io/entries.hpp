// The body of a Matrix Market file, as a list of entries.
#pragma once

#include "solvers/io/header.hpp"
#include "solvers/io/line_reader.hpp"

#include <cstdint>
#include <vector>

namespace orime::detail {

/// Indices count from 0.
struct matrix_entry {
    std::int32_t row;
    std::int32_t column;
    double value;
};

/// The entries in file order, not mirrored. Reads to the end, so that surplus entries and bad checksums are found.
[[nodiscard]] std::vector<matrix_entry> read_entries(line_reader& reader, const matrix_header& header);

} // namespace orime::detail
