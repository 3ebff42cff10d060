// Reads or generates the matrix and the vectors, and checks that they make a system for CG.
#include "linear_system.hpp"

#include "generated_matrix.hpp"
#include "solve_memory.hpp"
#include "solvers/io/large_memory.hpp"
#include "solvers/io/tasks.hpp"
#include "symmetry.hpp"

#include <orime/error.hpp>
#include <orime/matrix_market.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <utility>

namespace orime::command {
namespace {

csr_matrix load_matrix(const std::string& name) {
    if (std::optional<csr_matrix> generated = generate_matrix(name)) return std::move(*generated);

    csr_matrix matrix = read_matrix_market(name);
    if (matrix.rows != matrix.columns)
        throw input_error(fmt::format("{}: the matrix is not square: it has {} rows and {} columns", name, matrix.rows,
                                      matrix.columns));
    require_solve_memory(name, matrix.rows, std::ssize(matrix.value));
    require_symmetric(name, matrix);
    return matrix;
}

std::vector<double> load_vector(const std::filesystem::path& path, std::string_view role, std::int64_t rows) {
    std::vector<double> values = read_matrix_market_vector(path);
    if (std::ssize(values) != rows)
        throw input_error(fmt::format("{}: the {} has {} values, but the matrix has {} rows", path.string(), role,
                                      values.size(), rows));
    return values;
}

std::vector<double> times_ones(const std::string& name, const csr_matrix& matrix) {
    std::vector<double> b = detail::zeros<double>(static_cast<std::size_t>(matrix.rows));
    const auto values = matrix.value.begin();
    detail::run_on_rows(b.size(), matrix.value.size(), [&](std::size_t first, std::size_t last) {
        for (std::size_t row = first; row < last; ++row) {
            b[row] = std::accumulate(values + matrix.row_start[row], values + matrix.row_start[row + 1], 0.0);
            if (!std::isfinite(b[row]))
                throw input_error(fmt::format("{}: the default right-hand side, A times ones, overflows in row {}; "
                                              "give one with --rhs",
                                              name, row + 1));
        }
    });
    return b;
}

} // namespace

linear_system load_system(const cg_request& arguments) {
    linear_system system;
    system.matrix = load_matrix(arguments.matrix);
    const std::int64_t rows = system.matrix.rows;
    system.b = arguments.rhs ? load_vector(*arguments.rhs, "right-hand side", rows)
                             : times_ones(arguments.matrix, system.matrix);
    if (arguments.x0) system.x0 = load_vector(*arguments.x0, "first guess", rows);
    return system;
}

} // namespace orime::command
