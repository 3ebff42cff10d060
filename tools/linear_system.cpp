// Reads or generates the matrix and the vectors, and checks that they make a system for CG.
#include "linear_system.hpp"

#include "generated_matrix.hpp"
#include "progress_line.hpp"
#include "solve_memory.hpp"
#include "solvers/io/large_memory.hpp"
#include "solvers/io/read_progress.hpp"
#include "solvers/io/tasks.hpp"
#include "stopwatch.hpp"
#include "symmetry.hpp"

#include <orime/error.hpp>
#include <orime/matrix_market.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <utility>

namespace orime::command {
namespace {

csr_matrix load_matrix(const std::string& name, ranks& team) {
    if (std::optional<csr_matrix> generated = generate_matrix(name, team)) return std::move(*generated);

    csr_matrix matrix = team.read_matrix(name);
    if (team.all_rows() != matrix.columns)
        throw input_error(fmt::format("{}: the matrix is not square: it has {} rows and {} columns", name,
                                      team.all_rows(), matrix.columns));
    require_solve_memory(name, team.all_rows(), team.sum(std::ssize(matrix.value)), team);
    require_symmetric(name, matrix, team);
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

std::vector<double> times_ones(const std::string& name, const csr_matrix& matrix, std::size_t first_row) {
    std::vector<double> b = detail::zeros<double>(static_cast<std::size_t>(matrix.rows));
    const auto values = matrix.value.begin();
    detail::run_on_rows(b.size(), matrix.value.size(), [&](std::size_t first, std::size_t last) {
        for (std::size_t row = first; row < last; ++row) {
            b[row] = std::accumulate(values + matrix.row_start[row], values + matrix.row_start[row + 1], 0.0);
            if (!std::isfinite(b[row]))
                throw input_error(fmt::format("{}: the default right-hand side, A times ones, overflows in row {}; "
                                              "give one with --rhs",
                                              name, first_row + row + 1));
        }
    });
    return b;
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
    system.matrix = load_matrix(arguments.matrix, team);
    if (arguments.rhs)
        system.b = load_vector(*arguments.rhs, "right-hand side", team);
    else
        team.agree([&] {
            system.b = times_ones(arguments.matrix, system.matrix, static_cast<std::size_t>(team.rows().first));
        });
    if (arguments.x0) system.x0 = load_vector(*arguments.x0, "first guess", team);
    return system;
}

} // namespace orime::command
