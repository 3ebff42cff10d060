// Reads lines of numbers, as NumPy, ParaView and spreadsheets save them.
#pragma once

#include "solvers/io/line_reader.hpp"
#include "solvers/io/read_table.hpp"

namespace orime::detail {

/// Blanks, commas or semicolons lie between the numbers. It skips headings above them, and empty rows.
[[nodiscard]] number_table read_plain_table(line_reader& reader, std::string_view first_line, std::size_t most_values,
                                            table_columns wanted);

} // namespace orime::detail
