// Programs differ on whether a vector or a node is a row or a column of its table. The sizes tell which it is.
#include "near_null_file.hpp"

#include "solvers/io/read_table.hpp"
#include "solvers/multigrid/near_null.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime::command {
namespace {

detail::number_table transposed(const detail::number_table& table) {
    detail::number_table result{table.columns, table.rows, table.values};
    for (std::size_t i = 0; i < table.rows; ++i)
        for (std::size_t j = 0; j < table.columns; ++j)
            result.values[j * table.rows + i] = table.values[i * table.columns + j];
    return result;
}

near_null_vectors read_vectors(const std::filesystem::path& path, std::size_t rows) {
    detail::number_table table =
        detail::read_table(path, rows * detail::most_near_null_vectors, detail::table_columns::all);
    if (table.rows != rows && table.columns != rows)
        throw input_error(fmt::format("{}: the table is {} x {}, but a near-null vector has the matrix's {} rows",
                                      path.string(), table.rows, table.columns, rows));
    if (table.rows == rows) table = transposed(table);
    near_null_vectors vectors;
    for (std::size_t k = 0; k < table.rows; ++k) {
        const std::span own = std::span(table.values).subspan(k * rows, rows);
        vectors.emplace_back(own.begin(), own.end());
    }
    return vectors;
}

near_null_vectors modes_of_mesh(const std::filesystem::path& path, std::size_t rows) {
    detail::number_table table =
        detail::read_table(path, rows * detail::most_near_null_vectors, detail::table_columns::axes);
    const auto is_dimension = [](std::size_t count) { return count == 2 || count == 3; };
    if (table.values.size() != rows || !(is_dimension(table.columns) || is_dimension(table.rows)))
        throw input_error(fmt::format(
            "{}: the table is {} x {}, but the matrix's {} rows need a line of 2 or 3 coordinates for each 2 or 3 of "
            "them; head their columns x, y and z if there are others, and leave out the nodes that the matrix "
            "leaves out. A problem with one unknown at each node needs no --coordinates",
            path.string(), table.rows, table.columns, rows));
    if (!is_dimension(table.columns)) table = transposed(table);
    return rigid_body_modes(table.values, static_cast<int>(table.columns));
}

} // namespace

near_null_vectors load_near_null(const cg_request& arguments, std::size_t rows) {
    if (arguments.coordinates) return modes_of_mesh(*arguments.coordinates, rows);
    return arguments.near_null ? read_vectors(*arguments.near_null, rows) : near_null_vectors();
}

} // namespace orime::command
