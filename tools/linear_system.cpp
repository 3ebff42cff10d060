// Reads or generates the matrix and the vectors, and checks that they make a system for the solver.
#include "linear_system.hpp"

#include "default_rhs.hpp"
#include "generated_matrix.hpp"
#include "near_null_file.hpp"
#include "progress_line.hpp"
#include "solve_memory.hpp"
#include "solvers/io/read_progress.hpp"
#include "solvers/multigrid/near_null.hpp"
#include "solvers/sparse/require_symmetric.hpp"
#include "stopwatch.hpp"

#include <orime/error.hpp>
#include <orime/matrix_market.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace orime::command {
namespace {

void require_symmetric(const std::string& name, const csr_matrix& matrix, ranks& comm) try {
    const detail::row_owners owners{comm.rows(), std::bind_front(&ranks::ask, &comm),
                                    std::bind_front(&ranks::sum, &comm), std::bind_front(&ranks::agree, &comm)};
    detail::require_symmetric<double>(matrix.row_start, matrix.column, matrix.value, owners);
} catch (const input_error& error) {
    throw input_error(fmt::format("{}: {}", name, error.what()));
}

csr_matrix read_matrix(const cg_request& arguments, ranks& comm) {
    const std::string& name = arguments.matrix;
    if (arguments.partition == "blocks")
        throw input_error("--partition blocks is for the generated matrices; a file takes --partition graph");
    csr_matrix matrix = comm.read_matrix(name);
    if (comm.global_rows() != matrix.columns)
        throw input_error(fmt::format("{}: the matrix is not square: it has {} rows and {} columns", name,
                                      comm.global_rows(), matrix.columns));
    require_solve_memory(name, comm.global_rows(), comm.sum(std::ssize(matrix.value)), comm);
    // The solver checks what it gets, but in a narrow precision that is a scaled and rounded matrix.
    if (arguments.precision != "double" && arguments.is_cg()) require_symmetric(name, matrix, comm);
    return matrix;
}

std::vector<double> load_vector(const std::filesystem::path& path, std::string_view role, ranks& comm) {
    std::vector<double> values;
    comm.agree([&] {
        if (!comm.is_root()) return;
        values = read_matrix_market_vector(path);
        if (std::ssize(values) != comm.global_rows())
            throw input_error(fmt::format("{}: the {} has {} values, but the matrix has {} rows", path.string(), role,
                                          values.size(), comm.global_rows()));
    });
    return comm.scatter(std::move(values));
}

/// Gives the number of unknowns at a node that the vectors show.
int share_near_null(const cg_request& arguments, near_null_vectors& vectors, ranks& comm) {
    comm.agree([&] {
        if (comm.is_root()) vectors = load_near_null(arguments, detail::to_bits(comm.global_rows()));
    });
    const int unknowns = comm.is_root() ? detail::unknowns_per_node(vectors, comm.global_rows()) : 0;
    vectors.resize(detail::to_bits(comm.sum(std::ssize(vectors))));
    for (std::vector<double>& vector : vectors) vector = comm.scatter(std::move(vector));
    return static_cast<int>(comm.sum(unknowns));
}

std::string describe_reading(double seconds) {
    const double fraction = detail::fraction_of_entries_read;
    if (fraction > 0 && fraction < 1)
        return fmt::format("reading: {:.0f}%{}", 100 * fraction, time_left(seconds, fraction));
    return fmt::format("preparing the system: {:.0f} s so far", seconds);
}

} // namespace

linear_system load_system(const cg_request& arguments, ranks& comm) {
    const progress_line line(comm.is_root(), [clock = stopwatch()] { return describe_reading(clock.seconds()); });
    linear_system system;
    std::optional<generated_matrix> generated = generate_matrix(arguments.matrix, comm);
    system.matrix = generated ? std::move(generated->own_rows) : read_matrix(arguments, comm);
    int unknowns = generated ? generated->unknowns : 1;
    if (arguments.has_multigrid()) {
        constexpr std::int64_t growth = 2; // The levels take about as much again as the matrix and the vectors.
        require_solve_memory(arguments.matrix, comm.global_rows(), comm.sum(std::ssize(system.matrix.value)), comm,
                             growth);
        if (const int shown = share_near_null(arguments, system.near_null, comm); shown > 1) unknowns = shown;
    }
    if (arguments.partition == "graph") system.numbering = comm.number_by_graph(system.matrix, unknowns);
    if (arguments.partition == "blocks" && generated) system.numbering = generated->number_by_blocks();
    system.b = arguments.rhs ? load_vector(*arguments.rhs, "right-hand side", comm)
                             : default_rhs(arguments.matrix, system.matrix, comm);
    if (arguments.x0) system.x0 = load_vector(*arguments.x0, "first guess", comm);
    return system;
}

// A narrow precision scales b, so the command cannot pass atol on. The range of long double holds every square.
double relative_tolerance(const cg_request& arguments, double default_rtol, std::span<const double> b, ranks& comm) {
    const double rtol = arguments.rtol.value_or(default_rtol);
    if (arguments.atol == 0) return rtol;
    const long double squares = comm.fold_in_rank_order(0.0L, [&](long double& sum) {
        for (const long double entry : b) sum += entry * entry;
    });
    return static_cast<double>(
        std::clamp<long double>(arguments.atol / std::sqrt(squares), rtol, std::numeric_limits<double>::max()));
}

} // namespace orime::command
