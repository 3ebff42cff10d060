// The multigrid solves what it should in few iterations, and copes with the rest.
#include "benchmarks/multigrid/finite_elements.hpp"
#include "cg_systems.hpp"

#include <orime/orime.hpp>

#include <doctest/doctest.h>

namespace {

using namespace cg_test;
using orime::cg_status;
using vector = std::vector<double>;

const orime::cg_setup& with_multigrid() {
    static const orime::cg_setup setup{.preconditioner = orime::preconditioner::multigrid};
    return setup;
}

/// Returns the levels, after it has checked the solution with plain serial code.
std::vector<orime::multigrid_level> check_solved_in(int most_iterations, const matrix<double>& a, const vector& b,
                                                    const orime::cg_setup& setup = with_multigrid(),
                                                    double rtol = 1e-8) {
    orime::cg_solver<double> solver(a.view(), setup);
    vector x(b.size());
    const orime::cg_result result = solver.solve(b, x, {.rtol = rtol});
    CHECK(result.converged());
    CHECK(result.iterations <= most_iterations);
    CHECK(a.relative_residual(b, x) <= 1.1 * rtol);
    return solver.levels();
}

TEST_CASE("multigrid needs few iterations with walls, without any, and across jumps") {
    for (const char* name : {"poisson:10", "neumann:8", "jump:10"}) {
        CAPTURE(name);
        const yardsticks::loaded_problem problem = yardsticks::load_finite_elements(name);
        const auto levels = check_solved_in(13, copy_of(problem.a), problem.b, with_multigrid(), problem.rtol);
        REQUIRE(levels.size() == 2);
        CHECK(levels[0] == orime::multigrid_level{problem.a.rows, problem.a.nonzeros()});
        CHECK(levels[1].rows < levels[0].rows / 5);
    }
}

TEST_CASE("multigrid's iterations hardly grow with the mesh" * doctest::test_suite("huge")) {
    const yardsticks::loaded_problem cube = yardsticks::heated_cube(40), beam = yardsticks::cantilever(10);
    CHECK(check_solved_in(12, copy_of(cube.a), cube.b).size() > 2);
    orime::cg_setup setup = with_multigrid();
    setup.near_null = orime::rigid_body_modes(beam.coordinates, 3);
    CHECK(check_solved_in(26, copy_of(beam.a), beam.b, setup).size() > 2);
}

TEST_CASE("rigid body modes are the null vectors of a free body, wherever it lies") {
    const vector plane{1e6, 2, 1e6 + 1, 5};
    CHECK(orime::rigid_body_modes(plane, 2) == orime::near_null_vectors{{1, 0, 1, 0}, {0, 1, 0, 1}, {0, 0, -3, 1}});

    const yardsticks::loaded_problem beam = yardsticks::cantilever(2);
    const orime::near_null_vectors modes = orime::rigid_body_modes(beam.coordinates, 3);
    REQUIRE(modes.size() == 6);
    for (const vector& mode : modes) {
        const vector force = copy_of(beam.a).times(mode);
        for (std::size_t row = 0; row < force.size(); ++row)
            if (beam.coordinates[row / 3 * 3] > 0.75) CHECK(std::abs(force[row]) < 1e-3); // Away from the clamp.
    }
}

TEST_CASE("near-null vectors serve elasticity, however they are mixed") {
    const yardsticks::loaded_problem beam = yardsticks::cantilever(3);
    orime::cg_setup setup = with_multigrid();
    setup.near_null = orime::rigid_body_modes(beam.coordinates, 3);
    CHECK(check_solved_in(22, copy_of(beam.a), beam.b, setup).back().rows % 6 == 0);

    // No vector now shows the size of a node, and one depends on the others.
    for (std::size_t row = 0; row < beam.b.size(); ++row) setup.near_null[0][row] += setup.near_null[1][row];
    setup.near_null.push_back(setup.near_null[2]);
    check_solved_in(26, copy_of(beam.a), beam.b, setup);
}

TEST_CASE("multigrid follows an anisotropy") {
    constexpr int side = 30;
    matrix<double> a;
    for (int i = 0; i < side * side; ++i) {
        std::map<int, double> row{{i, 2.002}};
        for (const int j : {i - side, i + side})
            if (j >= 0 && j < side * side) row[j] = -1;
        for (const int j : {i - 1, i + 1})
            if (j >= 0 && j / side == i / side) row[j] = -0.001;
        a.add_row(row);
    }
    check_solved_in(15, a, random_vector(a.rows()));
}

TEST_CASE("multigrid takes penalties, replaced rows, either sign and any scale") {
    for (known_system system : {with_penalty(22, 1e30), with_penalty(22, 1e8), with_replaced_rows(22)}) {
        for (const double factor : {1.0, -1e-250}) {
            for (double& entry : system.a.value) entry *= factor;
            for (double& entry : system.b) entry *= factor;
            vector x(system.b.size());
            const orime::cg_result result =
                orime::cg_solver<double>(system.a.view(), with_multigrid()).solve(system.b, x);
            CHECK(result.converged());
            CHECK(result.iterations <= 25);
            CHECK(distance(x, system.solution) < 1e-6);
        }
    }
}

TEST_CASE("a matrix that will not coarsen gets few and small levels") {
    matrix<double> diagonal;
    for (int i = 0; i < 400; ++i) diagonal.add_row({{i, 1.0 + i}});
    CHECK(check_solved_in(2, diagonal, random_vector(400)).size() == 1);
    CHECK(check_solved_in(2, dense({{4, 1}, {1, 3}}), {1, 2}).size() == 1);
    CHECK(orime::cg_solver<double>(matrix<double>{}.view(), with_multigrid()).levels().size() == 1);

    const matrix<double> with_dense_row = random_definite(1100, 1100);
    const auto levels = check_solved_in(20, with_dense_row, random_vector(1100));
    CHECK(levels[0].nonzeros <= std::ssize(with_dense_row.value) - 1099);
}

TEST_CASE("a random graph does not fill the coarse levels" * doctest::test_suite("huge")) {
    const matrix<double> a = random_definite(60'000);
    const auto levels = check_solved_in(30, a, random_vector(a.rows()));
    for (const orime::multigrid_level& level : levels) CHECK(level.nonzeros <= levels[0].nonzeros + 10'000);
}

TEST_CASE("multigrid reports what is wrong with a system as Jacobi does") {
    const matrix<double> singular = square_mesh(20).assembled();
    vector x(singular.rows());
    orime::cg_solver<double> solver(singular.view(), with_multigrid());
    const orime::cg_result result = solver.solve(source_and_sink(x.size(), 0.01), x, {.max_iterations = 60});
    CHECK(!result.converged());
    CHECK(result.relative_residual < 0.02);
    CHECK(singular.relative_residual(source_and_sink(x.size(), 0.01), x) == doctest::Approx(result.relative_residual));

    square_mesh shifted(20);
    for (int i = 0; auto& row : shifted.entries) row[i++] -= 0.2;
    std::ranges::fill(x, 0);
    CHECK(orime::cg_solver<double>(shifted.assembled().view(), with_multigrid())
              .solve(random_vector(x.size()), x)
              .status == cg_status::not_positive_definite);
}

TEST_CASE_TEMPLATE("multigrid serves the precisions that need no doubles", T, float, orime::double_float) {
    const yardsticks::loaded_problem problem = yardsticks::heated_cube(9);
    std::vector<T> value(problem.a.value.size()), b(problem.b.size()), x(b.size());
    std::ranges::transform(problem.a.value, value.begin(), orime::cast<T>);
    std::ranges::transform(problem.b, b.begin(), orime::cast<T>);
    orime::cg_solver<T> solver(orime::csr_view(problem.a.start, problem.a.column, value), with_multigrid());
    CHECK(solver.solve(b, x).iterations <= 10);
    vector found(x.size());
    std::ranges::transform(x, found.begin(), orime::cast<double>);
    CHECK(copy_of(problem.a).relative_residual(problem.b, found) <= 1.1 * solver.default_rtol);
}

TEST_CASE("bad input to a multigrid gets an error that says where") {
    const auto check_refused = [](const orime::near_null_vectors& vectors, const char* cause, double last = 3) {
        orime::cg_setup setup = with_multigrid();
        setup.near_null = vectors;
        CHECK_THROWS_WITH_AS(orime::cg_solver<double>(dense({{4, 1}, {1, last}}).view(), setup),
                             doctest::Contains(cause), orime::input_error);
    };
    check_refused({{1, 1}, {1}}, "2 rows, but near-null vector 2 has 1");
    check_refused({{1, HUGE_VAL}}, "vector 1 has inf in row 2");
    check_refused(orime::near_null_vectors(17, {1, 1}), "17 near-null vectors, and the limit is 16");
    check_refused({}, "zero in row 2, counting from 1, so multigrid", 0);
    CHECK_THROWS_WITH_AS(orime::cg_solver<double>(identity_operator(2), with_multigrid()),
                         doctest::Contains("multigrid needs the entries"), orime::input_error);

    const auto check_no_modes = [](const vector& coordinates, int dimensions, const char* cause) {
        CHECK_THROWS_WITH_AS(static_cast<void>(orime::rigid_body_modes(coordinates, dimensions)),
                             doctest::Contains(cause), orime::input_error);
    };
    check_no_modes({1, 2, 3, 4}, 3, "4 coordinates, which is no multiple of 3");
    check_no_modes({1, 2, 3, 4}, 4, "not 4");
    check_no_modes({1, 2, 3, std::nan("")}, 2, "node 2, counting from 1");
}

} // namespace
