// BiCGStab solves unsymmetric systems, and says so when it cannot.
#include "benchmarks/multigrid/finite_elements.hpp"
#include "cg_systems.hpp"

#include <orime/bicgstab.hpp>
#include <orime/orime.hpp>

#include <doctest/doctest.h>

namespace {

using namespace cg_test;
using orime::cg_status;
using orime::preconditioner;
using vector = std::vector<double>;

/// Also checks that the result describes x, by plain serial code.
orime::cg_result solve_unsymmetric(const matrix<double>& a, const vector& b, preconditioner kind,
                                   const orime::cg_options& options = {}) {
    vector x(b.size());
    const orime::cg_result result = orime::bicgstab_solver<double>(a.view(), {kind}).solve(b, x, options);
    CHECK(std::abs(a.relative_residual(b, x) - result.relative_residual) < 1e-12 + 1e-9 * result.relative_residual);
    CHECK(result.converged() == (result.relative_residual <= 1e-8));
    return result;
}

TEST_CASE("BiCGStab solves convection with each preconditioner, whatever the signs and sizes of the rows") {
    yardsticks::loaded_problem problem = yardsticks::heated_cube(9, 1, {10, 5, 2.5});
    matrix<double> a = copy_of(problem.a);
    CHECK(solve_unsymmetric(a, problem.b, preconditioner::none).converged());
    for (const bool is_scaled : {false, true}) {
        for (std::size_t i = 0, k = 0; is_scaled && i < a.rows(); ++i) {
            const double factor = i % 3 == 0 ? -2e-120 : 1e-120;
            problem.b[i] *= factor;
            for (; k < static_cast<std::size_t>(a.start[i + 1]); ++k) a.value[k] *= factor;
        }
        for (const auto& [kind, most] : {std::pair(preconditioner::jacobi, 40), {preconditioner::multigrid, 10}}) {
            const orime::cg_result result = solve_unsymmetric(a, problem.b, kind);
            CHECK(result.converged());
            CHECK(result.iterations <= most);
        }
    }
}

TEST_CASE("BiCGStab gets past the breakdowns of its textbook form") {
    CHECK(solve_unsymmetric(dense({{0, 1}, {-1, 0}}), {1, 0}, preconditioner::none).converged());
    CHECK(solve_unsymmetric(dense({{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}), {1, 0, 0}, preconditioner::none).converged());
    CHECK(
        solve_unsymmetric(dense({{1, 0, 0}, {-1, 2, -1}, {0, -1, 2}}), {1, 0, 0}, preconditioner::jacobi).converged());
    CHECK(solve_unsymmetric(dense({{2, 0}, {0, -3}}), {1, 1}, preconditioner::jacobi).iterations == 1);
}

TEST_CASE("BiCGStab does not let a boundary's rows hide the others") {
    for (const known_system& system : {with_penalty(8, 1e30), with_replaced_rows(8)}) {
        for (const preconditioner kind : {preconditioner::jacobi, preconditioner::none, preconditioner::multigrid}) {
            vector x(system.b.size());
            CHECK(orime::bicgstab_solver<double>(system.a.view(), {kind}).solve(system.b, x).converged());
            CHECK(distance(x, system.solution) < 1e-6);
        }
    }
}

TEST_CASE("BiCGStab fails honestly, and no worse than its guess") {
    const orime::cg_result singular = solve_unsymmetric(dense({{1, 2}, {0.5, 1}}), {1, 3}, preconditioner::jacobi);
    CHECK(!singular.converged());
    CHECK(singular.relative_residual <= 1);
    CHECK(solve_unsymmetric(dense({{0, 0}, {0, 0}}), {1, 3}, preconditioner::none).status == cg_status::breakdown);

    const matrix<double> a = random_definite(60);
    const vector b = random_vector(60);
    CHECK(solve_unsymmetric(a, b, preconditioner::jacobi, {.max_iterations = 2}).status == cg_status::iteration_limit);
    const auto stop_after_three = [](const orime::cg_progress& now) { return 3 - now.iterations; };
    CHECK(solve_unsymmetric(a, b, preconditioner::jacobi, {.monitor = stop_after_three}).iterations == 3);
    CHECK_THROWS_WITH_AS(orime::bicgstab_solver<double>(dense({{0, 1}, {-1, 0}}).view()),
                         doctest::Contains("choose the preconditioner \"none\""), orime::input_error);
}

TEST_CASE("BiCGStab takes an operator, new values, and floats") {
    const orime::linear_operator<double> upwind{
        30, [](const orime::array<double>& x, orime::array<double>& y) {
            orime::loop(30).with(x, y).run([](auto i, auto x, auto y) { y[i] = 2 * x[i] - x[(i + 29) % 30]; });
        }};
    vector b(30), x(30);
    for (std::size_t i = 0; i < 30; ++i) b[i] = 2.0 * static_cast<double>(i) - static_cast<double>((i + 29) % 30);
    CHECK(orime::bicgstab_solver(upwind, {preconditioner::none}).solve(b, x).converged());
    for (std::size_t i = 0; i < 30; ++i) CHECK(std::abs(x[i] - static_cast<double>(i)) < 1e-5);

    orime::bicgstab_solver solver(dense<float>({{1, 1}, {1, 2}}).view());
    solver.update(std::vector<float>{4, 1, -2, 3});
    std::vector<float> y(2);
    CHECK(solver.solve(std::vector<float>{6, 4}, y).converged());
    CHECK(y[1] == doctest::Approx(2).epsilon(1e-4));
}

} // namespace
