// mpirun ranks_multigrid_benchmark PROBLEM: times a set-up and a solve over ranks, from each rank's rows in the host's
// memory, and prints them as JSON for ranks.py.
#include "../../tools/solution_hash.hpp"
#include "../multigrid/finite_elements.hpp"

#include <orime/mpi.hpp>

#include <fmt/format.h>

namespace yardsticks {
namespace {

template <class T>
std::vector<T> part_of(const std::vector<T>& whole, std::int64_t first, std::int64_t last) {
    return {whole.begin() + first, whole.begin() + last};
}

double time_of_all(const orime::mpi::communicator& world) {
    orime::wait();
    MPI_Barrier(world.native());
    return MPI_Wtime();
}

void time_over_ranks(const std::string& name) {
    const orime::mpi::communicator world;
    const loaded_problem problem = load_finite_elements(name);
    const orime::mpi::partition rows(world, problem.a.rows);
    std::vector<int> start = part_of(problem.a.start, rows.first(), rows.last() + 1);
    const std::vector<int> column = part_of(problem.a.column, start.front(), start.back());
    const std::vector<double> value = part_of(problem.a.value, start.front(), start.back());
    const std::vector<double> b = part_of(problem.b, rows.first(), rows.last());
    for (const int skipped = start.front(); int& place : start) place -= skipped;
    orime::mpi::solver_setup setup{orime::preconditioner::multigrid};
    if (!problem.coordinates.empty()) setup.near_null = orime::rigid_body_modes(problem.coordinates, 3);
    for (std::vector<double>& mode : setup.near_null) mode = part_of(mode, rows.first(), rows.last());

    double set_up = HUGE_VAL, solve = HUGE_VAL;
    std::vector<double> x(problem.b.size());
    orime::cg_result result;
    for (int round = 0; round < 3; ++round) {
        std::ranges::fill(x, 0);
        const double began = time_of_all(world);
        orime::cg_solver<double> solver =
            orime::mpi::make_cg_solver(rows, orime::csr_view(start, column, value), setup);
        const double ready = time_of_all(world);
        result = solver.solve(b, std::span(x.data() + rows.first(), b.size()), {.rtol = problem.rtol});
        solve = std::min(solve, time_of_all(world) - ready);
        set_up = std::min(set_up, ready - began);
    }
    MPI_Allreduce(MPI_IN_PLACE, x.data(), problem.a.rows, MPI_UINT64_T, MPI_BOR, world.native());
    require_solved(problem, x.data());
    if (world.rank() == 0)
        fmt::print(R"({{"iterations": {}, "set_up": {:.4g}, "solve": {:.4g}, "hash": "{}"}})"
                   "\n",
                   result.iterations, set_up, solve, orime::command::hash_bits(x));
}

} // namespace
} // namespace yardsticks

int main(int argc, char** argv) try {
    if (argc != 2) throw std::runtime_error("usage: ranks_multigrid_benchmark PROBLEM");
    yardsticks::time_over_ranks(argv[1]);
} catch (const std::exception& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    return 1;
}
