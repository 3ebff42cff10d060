// Preconditioners of the user's own, and the absolute tolerance.
#include "cg_systems.hpp"

#include <orime/bicgstab.hpp>
#include <orime/orime.hpp>

#include <doctest/doctest.h>

namespace {

using namespace cg_test;
using orime::cg_status;
using vector = std::vector<double>;

/// Multiplies each row by its factor.
orime::linear_operator<double> scaling_by(const orime::array<double>& factors) {
    return {
        factors.size(), [&factors](const orime::array<double>& x, orime::array<double>& y) {
            orime::loop(x.size()).with(factors, x, y).run([](auto i, auto f, auto x, auto y) { y[i] = f[i] * x[i]; });
        }};
}

TEST_CASE_TEMPLATE("a preconditioner of the user's own is applied as it is at each solve", Solver,
                   orime::cg_solver<double>, orime::bicgstab_solver<double>) {
    constexpr std::size_t rows = 50;
    matrix<double> a;
    vector inverse;
    for (int i = 0; i < int{rows}; ++i) {
        a.add_row({{i, 1.0 + i}});
        inverse.push_back(-1e20 / (1 + i)); // Neither its sign nor its size matters.
    }
    orime::array<double> factors(vector(rows, 1.0));
    Solver solver(a.view(), scaling_by(factors));
    const vector b = random_vector(rows);
    vector x(rows), y(rows);
    CHECK(solver.solve(b, x).iterations > 15);
    factors = orime::array(inverse);
    CHECK(solver.solve(b, y).iterations == 1);
    CHECK(a.relative_residual(b, x) <= 1e-8);
    CHECK(a.relative_residual(b, y) <= 1e-14);
}

TEST_CASE("a preconditioner of the user's own serves an operator, and may ignore fixed rows") {
    const vector b = random_vector(9);
    vector x(9);
    CHECK(orime::cg_solver<double>(identity_operator(9), identity_operator(9)).solve(b, x).converged());
    CHECK(distance(x, b) < 1e-15);

    const known_system system = with_replaced_rows(6);
    const orime::linear_operator<double> smoothing{36, [](const orime::array<double>& r, orime::array<double>& z) {
                                                       orime::loop(36).with(r, z).run([](auto i, auto r, auto z) {
                                                           z[i] = 4 * r[i] + r[(i + 1) % 36] + r[(i + 35) % 36];
                                                       });
                                                   }};
    x.assign(36, 0);
    CHECK(orime::cg_solver(system.a.view(), smoothing).solve(system.b, x).converged());
    CHECK(distance(x, system.solution) < 1e-6);
}

TEST_CASE("CG blames a preconditioner that is not definite, and keeps the best x") {
    const matrix<double> a = random_definite(40);
    const vector b = random_vector(40);
    for (const vector& given : {random_vector(40, 3), vector(40), vector(40, std::nan(""))}) {
        const orime::array<double> factors(given);
        vector x(40);
        const orime::cg_result result = orime::cg_solver(a.view(), scaling_by(factors)).solve(b, x);
        CHECK(result.status == cg_status::breakdown);
        CHECK(result.relative_residual <= 1);
        CHECK(a.relative_residual(b, x) == doctest::Approx(result.relative_residual));
    }
}

TEST_CASE("a malformed preconditioner gets an error") {
    const auto check_refused = [](const orime::linear_operator<double>& inverse, const orime::cg_setup& setup,
                                  const char* cause) {
        CHECK_THROWS_WITH_AS(orime::cg_solver<double>(dense({{4, 1}, {1, 3}}).view(), inverse, setup),
                             doctest::Contains(cause), orime::input_error);
    };
    check_refused(identity_operator(3), {}, "2 rows, but the preconditioner has 3");
    check_refused({2, {}}, {}, "no apply function");
    check_refused(identity_operator(2), {orime::preconditioner::multigrid}, "both a preconditioner of your own and");
}

TEST_CASE("a solve ends at the looser of its two tolerances") {
    const matrix<double> a = random_definite(60);
    orime::cg_solver<double> solver(a.view(), {});
    for (const double size : {1e-200, 1.0, 1e200}) {
        vector b(60);
        b[7] = size;
        const auto iterations_for = [&](double rtol, double atol) {
            vector x(60);
            const orime::cg_result result = solver.solve(b, x, {.rtol = rtol, .atol = atol * size});
            CHECK(result.converged());
            CHECK(a.relative_residual(b, x) <= std::max(rtol, atol));
            return result.iterations;
        };
        CHECK(iterations_for(0, 1e-4) == iterations_for(1e-4, 0));
        CHECK(iterations_for(1e-2, 1e-9) == iterations_for(1e-2, 0));
        CHECK(iterations_for(0, 2) == 0);
    }
    vector x(60);
    CHECK_THROWS_WITH_AS(solver.solve(vector(60), x, {.atol = -1}), doctest::Contains("atol is -1"),
                         orime::input_error);
}

} // namespace
