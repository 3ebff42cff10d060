#include "ranks.hpp"

#include "output.hpp"

#include <orime/bicgstab.hpp>
#include <orime/error.hpp>
#include <orime/matrix_market.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace orime::command {
namespace {

/// Open MPI's launcher, MPICH's, and Slurm's with PMI or PMIx.
const char* launcher_variable() {
    for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"})
        if (std::getenv(name) != nullptr) return name;
    return nullptr;
}

template <class T>
iterative_solver<T> solver_alone(const csr_matrix& matrix, const std::vector<T>& values, const solver_request& wanted) {
    const csr_view given(matrix.row_start, matrix.column, values);
    if (wanted.is_cg) return cg_solver<T>(given, wanted.setup);
    return bicgstab_solver<T>(given, wanted.setup);
}

[[noreturn]] void refuse_partition() { throw input_error("--partition needs an orime that was built with MPI"); }

} // namespace

csr_matrix ranks::read_matrix(const std::string& path) {
    csr_matrix matrix = read_matrix_market(path);
    partition_evenly(matrix.rows);
    return matrix;
}

void ranks::partition_evenly(std::int64_t rows) {
    rows_ = {0, rows};
    global_rows_ = rows;
}

std::vector<double> ranks::ask(std::span<const position> places, const std::function<double(position)>& answer) {
    std::vector<double> answers(places.size());
    std::ranges::transform(places, answers.begin(), answer);
    return answers;
}

std::vector<std::int64_t> ranks::number_by_graph(const csr_matrix& /*matrix*/, int /*unknowns*/) { refuse_partition(); }

iterative_solver<double> ranks::solver_for(csr_matrix matrix, const solver_request& wanted) {
    return solver_alone(matrix, matrix.value, wanted);
}
iterative_solver<float> ranks::solver_for(const csr_matrix& matrix, std::vector<float> values,
                                          const solver_request& wanted) {
    return solver_alone(matrix, values, wanted);
}
iterative_solver<double_float> ranks::solver_for(const csr_matrix& matrix, std::vector<double_float> values,
                                                 const solver_request& wanted) {
    return solver_alone(matrix, values, wanted);
}

void ranks::fail(std::string_view message, int /*code*/) { print_message(message); }

void become_a_rank([[maybe_unused]] std::unique_ptr<ranks>& comm) {
#ifdef ORIME_COMMAND_HAS_MPI
    if (launcher_variable() == nullptr) comm = join_mpi_ranks();
#else
    refuse_partition();
#endif
}

std::unique_ptr<ranks> join_ranks() {
    const char* variable = launcher_variable();
    if (variable == nullptr) return std::make_unique<ranks>();
#ifdef ORIME_COMMAND_HAS_MPI
    std::unique_ptr<ranks> joined = join_mpi_ranks();
#else
    auto joined = std::make_unique<ranks>();
#endif
    // Each process would solve the whole system, and write the same file.
    const std::string_view launched = std::getenv(variable);
    if (joined->count() == 1 && std::string_view(variable).ends_with("SIZE") && launched != "1")
        throw input_error(
            fmt::format("the launcher started {} ranks, but this orime was built without its MPI; build with "
                        "ORIME_MPI=ON, and use the mpirun of that library",
                        launched));
    return joined;
}

} // namespace orime::command
