// Reads or generates the matrix and the vectors, and checks that they make a system for CG.
#include "linear_system.hpp"

#include "default_right_side.hpp"
#include "generated_matrix.hpp"
#include "progress_line.hpp"
#include "solve_memory.hpp"
#include "solvers/io/read_progress.hpp"
#include "solvers/sparse/require_symmetric.hpp"
#include "stopwatch.hpp"

#include <orime/error.hpp>
#include <orime/matrix_market.hpp>

#include <fmt/format.h>

#include <utility>

namespace orime::command {
namespace {

void require_symmetric(const std::string& name, const csr_matrix& matrix, ranks& team) try {
    const detail::row_owners owners{team.rows(), std::bind_front(&ranks::ask, &team),
                                    std::bind_front(&ranks::sum, &team), std::bind_front(&ranks::agree, &team)};
    detail::require_symmetric<double>(matrix.row_start, matrix.column, matrix.value, owners);
} catch (const input_error& error) {
    throw input_error(fmt::format("{}: {}", name, error.what()));
}

csr_matrix load_matrix(const cg_request& arguments, ranks& team) {
    const std::string& name = arguments.matrix;
    if (std::optional<csr_matrix> generated = generate_matrix(name, team)) return std::move(*generated);

    csr_matrix matrix = team.read_matrix(name);
    if (team.all_rows() != matrix.columns)
        throw input_error(fmt::format("{}: the matrix is not square: it has {} rows and {} columns", name,
                                      team.all_rows(), matrix.columns));
    require_solve_memory(name, team.all_rows(), team.sum(std::ssize(matrix.value)), team);
    // The solver checks what it gets, but in a narrow precision that is a scaled and rounded matrix.
    if (arguments.precision != "double") require_symmetric(name, matrix, team);
    return matrix;
}

std::vector<double> load_vector(const std::filesystem::path& path, std::string_view role, ranks& team) {
    std::vector<double> values;
    team.agree([&] {
        if (!team.is_first()) return;
        values = read_matrix_market_vector(path);
        if (std::ssize(values) != team.all_rows())
            throw input_error(fmt::format("{}: the {} has {} values, but the matrix has {} rows", path.string(), role,
                                          values.size(), team.all_rows()));
    });
    return team.scatter(std::move(values));
}

std::string describe_reading(double seconds) {
    const double share = detail::share_of_entries_read;
    if (share > 0 && share < 1) return fmt::format("reading: {:.0f}%{}", 100 * share, time_left(seconds, share));
    return fmt::format("preparing the system: {:.0f} s so far", seconds);
}

} // namespace

linear_system load_system(const cg_request& arguments, ranks& team) {
    const progress_line line(team.is_first(), [clock = stopwatch()] { return describe_reading(clock.seconds()); });
    linear_system system;
    system.matrix = load_matrix(arguments, team);
    system.b = arguments.rhs ? load_vector(*arguments.rhs, "right-hand side", team)
                             : default_right_side(arguments.matrix, system.matrix, team);
    if (arguments.x0) system.x0 = load_vector(*arguments.x0, "first guess", team);
    return system;
}

} // namespace orime::command
