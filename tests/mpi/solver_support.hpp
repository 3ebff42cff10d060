// Compares a solver over ranks with the same one on one device.
#pragma once

#include "support.hpp"
#include "tests/solvers/cg_systems.hpp"

namespace mpi_test {

struct whole_system {
    cg_test::matrix<double> a;
    reals b;
    mpi::solver_setup setup = {};
    bool is_symmetric = true;
};

struct outcome {
    orime::cg_result result;
    std::vector<orime::multigrid_level> levels;
    reals x;
};

inline outcome solve_with(orime::iterative_solver<double> solver, const reals& b) {
    reals x(b.size());
    const orime::cg_result result = solver.solve(b, x, {.rtol = 1e-4});
    return {result, solver.levels(), x};
}

inline outcome solve_alone(const whole_system& system) {
    const orime::cg_setup setup{system.setup.preconditioner, {}, system.setup.near_null};
    outcome alone = system.is_symmetric ? solve_with(orime::cg_solver<double>(system.a.view(), setup), system.b)
                                        : solve_with(orime::bicgstab_solver<double>(system.a.view(), setup), system.b);
    CHECK(alone.result.converged());
    CHECK(system.a.relative_residual(system.b, alone.x) < 1e-4);
    return alone;
}

inline void check_over_ranks(const whole_system& system, const outcome& expected) {
    for_each_team([&](const mpi::communicator& ranks) {
        const mpi::partition rows(ranks, std::ssize(system.b));
        mpi::solver_setup setup = system.setup;
        for (reals& vector : setup.near_null) vector = own_part(vector, rows);
        if (!setup.numbering.empty()) setup.numbering = own_part(setup.numbering, rows);
        const cg_test::matrix<double> own = own_rows(system.a, rows);
        const reals b = own_part(system.b, rows);
        const outcome found = system.is_symmetric ? solve_with(mpi::make_cg_solver(rows, own.view(), setup), b)
                                                  : solve_with(mpi::make_bicgstab_solver(rows, own.view(), setup), b);
        CHECK(found.result.iterations == expected.result.iterations);
        CHECK((found.levels == expected.levels));
        CHECK_SAME(found.x, own_part(expected.x, rows));
    });
}

} // namespace mpi_test
