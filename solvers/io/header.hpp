// The banner and the size line of a Matrix Market file.
#pragma once

#include "solvers/io/line_reader.hpp"

#include <cstdint>
#include <string_view>

namespace orime::detail {

enum class matrix_symmetry { general, symmetric, skew };

struct matrix_header {
    bool is_vector = false; ///< One size and one index, not two.
    bool is_array = false;  ///< Values without indices, column by column.
    bool is_pattern = false;
    matrix_symmetry symmetry = matrix_symmetry::general;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t entries = 0; ///< As stored in the file, before mirroring.
};

/// Names the kind of file, if it is a well-known one that holds no plain text. Call it before reading a line.
void refuse_foreign_format(const line_reader& reader);

/// The first line that is data or is meant as a banner.
[[nodiscard]] std::string_view read_first_line(line_reader& reader);

[[nodiscard]] matrix_header read_header(line_reader& reader, std::string_view first_line);

} // namespace orime::detail
