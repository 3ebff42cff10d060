// The public readers, for matrices and for vectors, and the command's for tables.
#include <orime/matrix_market.hpp>

#include "solvers/io/entries.hpp"
#include "solvers/io/finish_rows.hpp"
#include "solvers/io/header.hpp"
#include "solvers/io/line_fields.hpp"
#include "solvers/io/plain_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <new>

namespace orime::detail {
namespace {

csr_matrix read_matrix(line_reader& reader) {
    const matrix_header header = read_header(reader, read_first_line(reader));
    return finish_rows(reader, header, read_entries(reader, header), {0, header.rows});
}

// As NumPy's savetxt and MATLAB's save -ascii write a vector.
std::vector<double> read_plain_column(line_reader& reader, std::string_view first_line) {
    std::vector<double> values;
    for (std::optional fields = line_fields(reader, first_line); fields; fields = next_data_line(reader)) {
        values.push_back(fields->real());
        fields->require_end("value",
                            "a file that does not begin with a %%MatrixMarket banner has one value on each line");
    }
    return values;
}

std::vector<double> read_vector(line_reader& reader) {
    const std::string_view first_line = read_first_line(reader);
    if (!line_fields(reader, first_line).at_end()) return read_plain_column(reader, first_line);
    const matrix_header header = read_header(reader, first_line);
    if (header.rows != 1 && header.columns != 1)
        reader.fail(fmt::format("expected a vector, found a {} x {} matrix", header.rows, header.columns));

    const entry_list list = read_entries(reader, header);
    std::vector<double> values(static_cast<std::size_t>(header.rows * header.columns));
    for (const auto& [row, column, value] : list.entries()) {
        double& sum = values[static_cast<std::size_t>(std::max(row, column))];
        sum = sum == 0 ? value : sum + value; // Adding would lose the sign of -0.
        if (std::isinf(sum)) refuse_overflowing_sum(reader, row, column);
    }
    return values;
}

number_table read_any_table(line_reader& reader, std::size_t most_values, table_columns wanted) {
    const std::string_view first_line = read_first_line(reader);
    if (!line_fields(reader, first_line).at_end()) return read_plain_table(reader, first_line, most_values, wanted);
    const matrix_header header = read_header(reader, first_line);
    number_table table{to_bits(header.rows), to_bits(header.columns)};
    if (table.rows * table.columns > most_values)
        reader.fail(fmt::format("a {} x {} table has more than the {} numbers that the matrix could use", table.rows,
                                table.columns, most_values));
    const csr_matrix sparse = finish_rows(reader, header, read_entries(reader, header), {0, header.rows});
    table.values.resize(table.rows * table.columns);
    for (std::size_t row = 0, k = 0; row < table.rows; ++row)
        for (; k < to_bits(sparse.row_start[row + 1]); ++k)
            table.values[row * table.columns + to_bits(sparse.column[k])] = sparse.value[k];
    return table;
}

template <std::invocable<line_reader&> Read>
auto read_file(const std::filesystem::path& path, const Read& read) {
    line_reader reader(path);
    refuse_foreign_format(reader);
    try {
        return read(reader);
    } catch (const std::bad_alloc&) {
        reader.fail("there is not enough memory to read the file");
    }
}

} // namespace

number_table read_table(const std::filesystem::path& path, std::size_t most_values, table_columns wanted) {
    return read_file(path, [&](line_reader& reader) { return read_any_table(reader, most_values, wanted); });
}

} // namespace orime::detail

namespace orime {

csr_matrix read_matrix_market(const std::filesystem::path& path) {
    return detail::read_file(path, detail::read_matrix);
}

std::vector<double> read_matrix_market_vector(const std::filesystem::path& path) {
    return detail::read_file(path, detail::read_vector);
}

} // namespace orime
