// CG on an operator that is never stored.
#include "cg_systems.hpp"

#include <orime/orime.hpp>

#include <doctest/doctest.h>

namespace {

using namespace cg_test;
using orime::preconditioner;
using vector = std::vector<double>;

constexpr int rows = 700;

/// scale * tridiag(-1, 2.5, -1), summed as a stored row is.
orime::linear_operator<double> chain(double scale) {
    return {rows, [scale](const orime::array<double>& x, orime::array<double>& y) {
                orime::loop(rows).with(scale, x, y).run([](auto i, auto scale, auto x, auto y) {
                    y[i] = 0;
                    orime::when(i > 0, [&] { y[i] -= scale * x[i - 1]; });
                    y[i] += 2.5 * scale * x[i];
                    orime::when(i < rows - 1, [&] { y[i] -= scale * x[i + 1]; });
                });
            }};
}

matrix<double> stored_chain(double scale) {
    matrix<double> a;
    for (int i = 0; i < rows; ++i) {
        std::map<int, double> row{{i - 1, -scale}, {i, 2.5 * scale}, {i + 1, -scale}};
        std::erase_if(row, [](const auto& entry) { return entry.first < 0 || entry.first >= rows; });
        a.add_row(row);
    }
    return a;
}

TEST_CASE("an operator gives the bits of its stored matrix, at any scale") {
    const vector b = random_vector(rows);
    for (const double scale : {1.0, 1e-280, 1e280}) {
        for (const preconditioner kind : {preconditioner::jacobi, preconditioner::none}) {
            const vector diagonal(rows, 2.5 * scale);
            orime::linear_operator<double> a = chain(scale);
            if (kind == preconditioner::jacobi) a.diagonal = diagonal;
            vector x(rows), expected(rows);
            CHECK(orime::cg_solver<double>(a, {kind}).solve(b, x).converged());
            CHECK(stored_chain(scale).relative_residual(b, x) <= 1e-8);
            orime::cg_solver<double>(stored_chain(scale).view(), {kind}).solve(b, expected);
            CHECK(x == expected);
        }
    }
}

TEST_CASE("a bad operator fails within one iteration") {
    const std::pair<double, orime::cg_status> cases[] = {{0, orime::cg_status::not_positive_definite},
                                                         {std::nan(""), orime::cg_status::not_finite},
                                                         {HUGE_VAL, orime::cg_status::not_finite}};
    for (const auto& each : cases) {
        vector x(rows);
        const auto result =
            orime::cg_solver<double>(chain(each.first), {preconditioner::none}).solve(random_vector(rows), x);
        CHECK(result.status == each.second);
        CHECK(result.iterations <= 1);
    }
}

TEST_CASE("an operator is solved as it is at each solve, whatever has become of what it captured") {
    for (const preconditioner kind : {preconditioner::jacobi, preconditioner::none}) {
        double factor = 1;
        orime::array<double> entries(vector(rows, 2.0)), other(vector(rows, 5.0));
        const auto apply = [&](const orime::array<double>& x, orime::array<double>& y) {
            orime::loop(rows).with(factor, entries, x, y).run([](auto i, auto factor, auto entries, auto x, auto y) {
                y[i] = factor * entries[i] * x[i];
            });
        };
        // The diagonal is gone before the first solve.
        orime::cg_solver<double> solver(orime::linear_operator<double>{rows, apply, vector(rows, 2.0)}, {kind});
        const auto check_solves = [&] {
            const vector expected = random_vector(rows);
            vector b = entries.to_vector(), x(rows);
            for (std::size_t i = 0; i < b.size(); ++i) b[i] *= factor * expected[i];
            CHECK(solver.solve(b, x).converged());
            CHECK(distance(x, expected) < 1e-6);
        };
        check_solves();
        for (const double next : {3.0, -1e200, 1e-200, 1.0}) factor = next, check_solves();
        std::swap(entries, other);
        check_solves();
        entries = orime::array<double>(vector(rows, 7.0));
        check_solves();
        entries.write()[5] = 1e30;
        check_solves();
    }
}

TEST_CASE("an operator that is not symmetric is refused, at the set-up or at the solve, and x is untouched") {
    double wind = 0;
    const orime::linear_operator<double> a{
        rows, [&](const orime::array<double>& x, orime::array<double>& y) {
            orime::loop(orime::range(1, rows - 1)).with(wind, x, y).run([](auto i, auto wind, auto x, auto y) {
                y[i] = 2.5 * x[i] - x[i - 1] - (1 + orime::select(i == 300, wind, 0.0)) * x[i + 1];
            });
        }};
    // The first and the last row are never written, which is harmless while b is zero there.
    vector b = random_vector(rows), x(rows);
    b.front() = b.back() = 0;
    orime::cg_solver<double> solver(a, {preconditioner::none});
    CHECK(solver.solve(b, x).converged());
    const vector solved = x;
    wind = 0.1;
    CHECK_THROWS_WITH_AS(solver.solve(b, x), doctest::Contains("not symmetric"), orime::input_error);
    CHECK(x == solved);
    CHECK_THROWS_WITH_AS(orime::cg_solver<double>(a, {preconditioner::none}), doctest::Contains("not symmetric"),
                         orime::input_error);
    wind = 0;
    CHECK(solver.solve(b, x).iterations == 0);
}

TEST_CASE("an incomplete operator is refused") {
    const auto refuses = [](const orime::linear_operator<double>& a, const char* cause) {
        CHECK_THROWS_WITH_AS(orime::cg_solver<double>{a}, doctest::Contains(cause), orime::input_error);
    };
    const vector three{1, std::nan(""), 1};
    refuses(chain(1), "Jacobi needs the operator's diagonal");
    refuses({rows, chain(1).apply, three}, "700 rows, but its diagonal has 3");
    refuses({3, chain(1).apply, three}, "nan in row 2");
    refuses({3, {}, three}, "no apply function");
    refuses({-1, chain(1).apply}, "-1 rows");
}

} // namespace
