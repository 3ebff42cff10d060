// The ways in which programs impose boundary conditions, or leave them out: stored and as operators, in each precision.
#include "cg_systems.hpp"

#include <orime/orime.hpp>

#include <doctest/doctest.h>

namespace {

using namespace cg_test;
using orime::cg_status;
using orime::preconditioner;
using vector = std::vector<double>;

template <class To, class From>
std::vector<To> cast_all(const std::vector<From>& values) {
    std::vector<To> result(values.size());
    std::ranges::transform(values, result.begin(), [](const From& value) { return orime::cast<To>(value); });
    return result;
}

orime::linear_operator<double> operator_of(const matrix<double>& a) {
    return {static_cast<std::int64_t>(a.rows()),
            [start = orime::array(a.start), column = orime::array(a.column),
             value = orime::array(a.value)](const orime::array<double>& x, orime::array<double>& y) {
                orime::loop(x.size())
                    .with(start, column, value, x, y)
                    .run([](auto i, auto start, auto column, auto value, auto x, auto y) {
                        y[i] = 0;
                        for (auto k : orime::range(start[i], start[i + 1])) y[i] += value[k] * x[column[k]];
                    });
            }};
}

/// Calls check(result, x) for each kind of solver.
template <class T, class Check>
void solve_each_way(const matrix<double>& a, const vector& b, const vector& guess, const orime::cg_options& options,
                    const Check& check) {
    const auto solve = [&](const std::string& way, orime::cg_solver<T> solver) {
        INFO(way);
        std::vector<T> x = cast_all<T>(guess);
        x.resize(b.size());
        const orime::cg_result result = solver.solve(cast_all<T>(b), x, options);
        check(result, cast_all<double>(x));
    };
    const matrix<T> rounded{a.start, a.column, cast_all<T>(a.value)};
    solve("Jacobi", orime::cg_solver<T>(rounded.view()));
    solve("no preconditioner", orime::cg_solver<T>(rounded.view(), {preconditioner::none}));
    if constexpr (std::same_as<T, double>)
        solve("an operator", orime::cg_solver<T>(operator_of(a), {preconditioner::none}));
}

template <class T>
void check_solved(const known_system& system, double modelling_error = 0) {
    solve_each_way<T>(system.a, system.b, {}, {}, [&](const orime::cg_result& result, const vector& x) {
        CHECK(result.converged());
        CHECK(distance(x, system.solution) < 30 * orime::cg_solver<T>::default_rtol + modelling_error);
    });
}

TEST_CASE_TEMPLATE("penalties hide no rows", T, float, double, orime::double_float) {
    for (const double penalty : {1e6, 1e11, 1e20, std::same_as<T, double> ? 1e300 : 1e37}) {
        CAPTURE(penalty);
        check_solved<T>(with_penalty(9, penalty), 5 / penalty);
    }
}

TEST_CASE_TEMPLATE("penalties may hold a boundary at zero", T, float, double) {
    for (const double penalty : {1e6, 1e30}) {
        CAPTURE(penalty);
        known_system system = with_penalty(9, penalty);
        const square_mesh mesh(9);
        for (int node = 0; node < 81; ++node)
            if (mesh.is_on_boundary(node)) system.solution[static_cast<std::size_t>(node)] = 0;
        system.b = system.a.times(system.solution);
        check_solved<T>(system);
    }
}

TEST_CASE_TEMPLATE("huge rows that are linked to each other hide no rows", T, float, double) {
    // A Robin condition with a mass matrix, so that no row is almost all diagonal.
    square_mesh mesh(9);
    for (int node = 0; node < 8; ++node)
        for (const int i : {node, node + 1})
            for (const int j : {node, node + 1}) mesh.entries[static_cast<std::size_t>(i)][j] += i == j ? 2e9 : 1e9;
    const vector ones(81, 1.0);
    check_solved<T>({mesh.assembled(), mesh.assembled().times(ones), ones});
}

TEST_CASE_TEMPLATE("a row with only a diagonal fixes its unknown, at any scale and sign of the rest", T, float,
                   double) {
    for (const double scale : {1.0, -1.0, 1e-12}) {
        CAPTURE(scale);
        known_system system = with_replaced_rows(9);
        const square_mesh mesh(9);
        for (std::size_t row = 0; row < 81; ++row)
            for (int k = system.a.start[row]; k < system.a.start[row + 1]; ++k)
                if (!mesh.is_on_boundary(static_cast<int>(row))) system.a.value[static_cast<std::size_t>(k)] *= scale;
        check_solved<T>(system);
    }
}

TEST_CASE("a negative definite matrix gives the bits of its negative") {
    matrix<double> a = random_definite(100);
    vector b = random_vector(100), expected(100), x(100);
    REQUIRE(orime::cg_solver<double>(a.view()).solve(b, expected).converged());
    for (vector* values : {&a.value, &b})
        for (double& value : *values) value = -value;
    CHECK(orime::cg_solver<double>(a.view()).solve(b, x).converged());
    CHECK(x == expected);
    check_solved<double>({a, b, expected});
}

TEST_CASE_TEMPLATE("a singular system that b does not suit ends with a good x, and no worse than its guess", T, float,
                   double) {
    const double net = std::same_as<T, float> ? 1e-2 : 1e-6;
    const matrix<double> a = square_mesh(9).assembled();
    const vector b = source_and_sink(81, net);
    vector good;
    solve_each_way<T>(a, b, {}, {}, [&](const orime::cg_result& result, const vector& x) {
        CHECK((!result.converged() && result.may_be_singular));
        CHECK(result.status != cg_status::not_positive_definite);
        CHECK(a.relative_residual(b, x) < net);
        CHECK(result.relative_residual == doctest::Approx(a.relative_residual(b, x)).epsilon(0.01).scale(0));
        CHECK(distance(x, vector(81)) < 10);
        good = x;
    });
    solve_each_way<T>(a, b, good, {}, [&](const orime::cg_result& result, const vector& x) {
        CHECK(!result.converged());
        CHECK(a.relative_residual(b, x) <= 1.001 * a.relative_residual(b, good));
    });
    solve_each_way<T>(a, source_and_sink(81, 0), {}, {},
                      [](const orime::cg_result& result, const vector&) { CHECK(result.converged()); });
}

TEST_CASE("an iteration limit that comes while x diverges gives the x from before") {
    const matrix<double> a = square_mesh(9).assembled();
    const vector b = source_and_sink(81, 1e-6);
    orime::cg_solver<double> solver(a.view());
    for (const int limit : {60, 70, 80, 200}) {
        vector x(81);
        solver.solve(b, x, {.max_iterations = limit});
        CHECK(a.relative_residual(b, x) < 2e-5);
    }
}

TEST_CASE("a breakdown on an indefinite matrix ends no worse than its guess, and does not blame b") {
    square_mesh mesh(9);
    for (int node = 0; node < 81; ++node) mesh.entries[static_cast<std::size_t>(node)][node] -= 0.01;
    const matrix<double> a = mesh.assembled();
    const vector guess = random_vector(81);
    vector b = a.times(guess);
    b[40] += 1e-5;
    solve_each_way<double>(a, b, guess, {}, [&](const orime::cg_result& result, const vector& x) {
        CHECK((result.status == cg_status::not_positive_definite && !result.may_be_singular));
        CHECK(a.relative_residual(b, x) <= a.relative_residual(b, guess));
    });
}

} // namespace
