// CG finds what a textbook CG finds, and says truly how it ended.
#include "cg_systems.hpp"

#include <orime/orime.hpp>

#include <doctest/doctest.h>

#include <numeric>

namespace {

using namespace cg_test;
using orime::cg_status;
using orime::preconditioner;
using vector = std::vector<double>;

vector textbook_cg(const matrix<double>& a, const vector& b, bool jacobi, int iterations) {
    const std::size_t n = b.size();
    const auto dot = [](const vector& u, const vector& v) {
        return std::inner_product(u.begin(), u.end(), v.begin(), 0.0);
    };
    vector x(n), r = b, z(n), p(n), diagonal(n, 1);
    for (std::size_t i = 0, k = 0; jacobi && i < n; ++i)
        for (; k < static_cast<std::size_t>(a.start[i + 1]); ++k)
            if (a.column[k] == static_cast<int>(i)) diagonal[i] = a.value[k];
    for (double old_rz = 1; iterations > 0; --iterations) {
        for (std::size_t i = 0; i < n; ++i) z[i] = r[i] / diagonal[i];
        const double rz = dot(r, z);
        for (std::size_t i = 0; i < n; ++i) p[i] = z[i] + rz / old_rz * p[i];
        const vector q = a.times(p);
        const double alpha = rz / dot(p, q);
        for (std::size_t i = 0; i < n; ++i) x[i] += alpha * p[i], r[i] -= alpha * q[i];
        old_rz = rz;
    }
    return x;
}

TEST_CASE("each iterate is the textbook's") {
    const auto a = random_definite(597);
    const vector b = random_vector(a.rows());
    for (const preconditioner kind : {preconditioner::jacobi, preconditioner::none}) {
        orime::cg_solver<double> solver(a.view(), {kind});
        for (const int iterations : {1, 2, 8, 9}) {
            vector x(b.size());
            const orime::cg_result result = solver.solve(b, x, {.max_iterations = iterations});
            CHECK(result.status == cg_status::iteration_limit);
            CHECK(result.iterations == iterations);
            CHECK(result.relative_residual == doctest::Approx(a.relative_residual(b, x)).epsilon(1e-10));
            const vector expected = textbook_cg(a, b, kind == preconditioner::jacobi, iterations);
            double distance = 0;
            for (std::size_t i = 0; i < x.size(); ++i) distance += std::abs(x[i] - expected[i]);
            CHECK(distance < 1e-10);
        }
    }
}

TEST_CASE_TEMPLATE("one set-up serves many right-hand sides, in spans or arrays", T, float, double) {
    const double rtol = std::same_as<T, float> ? 1e-4 : 1e-8;
    const auto a = random_definite<T>(3001);
    orime::cg_solver<T> solver(a.view());
    for (const unsigned seed : {1U, 2U}) {
        const std::vector<T> b = random_vector<T>(a.rows(), seed);
        std::vector<T> x = random_vector<T>(a.rows(), seed + 10);
        const orime::array<T> b_array(b);
        orime::array<T> x_array(x);
        const orime::cg_result result = solver.solve(b, x);
        CHECK(result.converged());
        CHECK(a.relative_residual(b, x) <= rtol);
        CHECK(a.relative_residual(b, x) > rtol / 10);
        CHECK(solver.solve(b_array, x_array).iterations == result.iterations);
        CHECK(x_array.to_vector() == x);
    }
}

TEST_CASE("every device gives the same bits") {
    const auto a = random_definite(5003, 700);
    const vector b = random_vector(a.rows());
    vector expected(b.size());
    REQUIRE(orime::cg_solver<double>(a.view()).solve(b, expected).converged());
    // The last device is OpenMP where that is built, so each run of the suite meets the same one.
    vector x(b.size());
    orime::cg_solver<double>(a.view(), {.device = orime::devices().back()}).solve(b, x);
    CHECK(x == expected);
}

TEST_CASE("a zero right-hand side gives zero, whatever the guess") {
    vector x{3, 4};
    const orime::cg_result result = orime::cg_solver<double>(dense({{4, 1}, {1, 3}}).view()).solve(vector{0, 0}, x);
    CHECK((result.converged() && result.iterations == 0 && result.relative_residual == 0));
    CHECK(x == vector{0, 0});
}

TEST_CASE("an exact guess is left alone") {
    orime::cg_solver<double> solver(dense({{4, 1}, {1, 3}}).view());
    for (const double rtol : {1e-8, 0.0}) {
        vector x{1, 2};
        const orime::cg_result result = solver.solve(vector{6, 7}, x, {.rtol = rtol});
        CHECK((result.converged() && result.iterations == 0));
        CHECK(x == vector{1, 2});
    }
}

TEST_CASE("a system of no rows is solved") {
    vector none;
    CHECK(orime::cg_solver<double>(matrix<double>{}.view()).solve(none, none).converged());
}

TEST_CASE("a matrix that is not definite is never a success") {
    const std::pair<matrix<double>, vector> systems[] = {{dense({{2, 0}, {0, -1}}), {1, 2}},
                                                         {dense({{2, 0}, {0, -1}}), {1, 0}},
                                                         {dense({{1, 2}, {2, 1}}), {1, 0}},
                                                         {dense({{1, 1}, {1, 1}}), {1, -1}},
                                                         {dense({{-1, 2}, {2, -1}}), {1, 0}}};
    for (const auto& system : systems) {
        for (const preconditioner kind : {preconditioner::jacobi, preconditioner::none}) {
            vector x(2);
            const auto result = orime::cg_solver<double>(system.first.view(), {kind}).solve(system.second, x);
            CHECK(result.status == cg_status::not_positive_definite);
            CHECK(result.relative_residual == doctest::Approx(system.first.relative_residual(system.second, x)));
        }
    }
}

TEST_CASE("a tolerance below rounding ends early, as stagnation") {
    const auto a = random_definite(400);
    const vector b = random_vector(a.rows());
    orime::cg_solver<double> solver(a.view());
    for (const double rtol : {1e-18, 0.0}) {
        vector x(b.size());
        const orime::cg_result result = solver.solve(b, x, {.rtol = rtol});
        CHECK(result.status == cg_status::stagnated);
        CHECK(result.iterations < 1000);
        CHECK(a.relative_residual(b, x) < 1e-14);
    }
}

TEST_CASE_TEMPLATE("scaling A and b by powers of two scales x exactly", T, float, double) {
    const int far = std::numeric_limits<T>::max_exponent - 12;
    const auto a = random_definite<T>(300);
    const std::vector<T> b = random_vector<T>(a.rows());
    std::vector<T> expected(b.size());
    REQUIRE(orime::cg_solver<T>(a.view()).solve(b, expected).converged());
    const auto scaled = [](std::vector<T> values, int exponent) {
        for (T& value : values) value = std::ldexp(value, exponent);
        return values;
    };
    for (const int a_exponent : {-far, -far / 2 - 1, 0, far}) {
        matrix<T> scaled_a = a;
        scaled_a.value = scaled(a.value, a_exponent);
        orime::cg_solver<T> solver(scaled_a.view());
        for (const int b_exponent : {-far + 4, -far / 2, 0, far / 2, far}) {
            if (std::abs(b_exponent - a_exponent) > far) continue;
            CAPTURE(a_exponent);
            CAPTURE(b_exponent);
            std::vector<T> x(b.size());
            CHECK(solver.solve(scaled(b, b_exponent), x).converged());
            CHECK(x == scaled(expected, b_exponent - a_exponent));
        }
    }
}

TEST_CASE("the ends of the range solve") {
    const double least = std::numeric_limits<double>::denorm_min();
    for (const auto& [a_scale, x_scale] :
         {std::pair(1.0, 1e-170), {least, 1.0}, {least, 1e300}, {2.5e307, 1.0}, {1.0, least}}) {
        for (const preconditioner kind : {preconditioner::jacobi, preconditioner::none}) {
            const auto a = dense({{4 * a_scale, a_scale}, {a_scale, 3 * a_scale}});
            const vector b{a_scale * x_scale * 6, a_scale * x_scale * 7};
            vector x(2);
            CHECK(orime::cg_solver<double>(a.view(), {kind}).solve(b, x).converged());
            CHECK(x[0] / x_scale == doctest::Approx(1).epsilon(1e-12));
            CHECK(x[1] / x_scale == doctest::Approx(2).epsilon(1e-12));
        }
    }
}

TEST_CASE("a diagonal that spans the range solves") {
    const auto a = dense({{1e-300, 0, 0}, {0, 1, 0}, {0, 0, 1e300}});
    orime::cg_solver<double> solver(a.view());
    for (const vector& b : {vector{1, 1, 1}, vector{1e-300, 0, 0}, vector{0, 0, 1e300}}) {
        vector x(3);
        CHECK(solver.solve(b, x).converged());
        CHECK(a.relative_residual(b, x) <= 1e-8);
    }
}

TEST_CASE("a guess of quite another scale does no harm") {
    orime::cg_solver<double> solver(dense({{4, 1}, {1, 3}}).view());
    for (const double guess : {1e-290, 1.0, 1e308}) {
        vector x{guess, -guess};
        CHECK(solver.solve(vector{6e-300, 7e-300}, x).converged());
        CHECK(x[1] / 1e-300 == doctest::Approx(2).epsilon(1e-7));
    }
}

TEST_CASE("a solution outside the range is a failure, and the next solve works") {
    orime::cg_solver<double> tiny(dense({{4e-300, 1e-300}, {1e-300, 3e-300}}).view());
    vector x(2);
    CHECK(tiny.solve(vector{6e300, 7e300}, x).status == cg_status::not_finite);
    x = {0, 0};
    CHECK(tiny.solve(vector{6e-300, 7e-300}, x).converged());
    x = {0, 0};
    orime::cg_solver<double> huge(dense({{4e300, 1e300}, {1e300, 3e300}}).view());
    CHECK(huge.solve(vector{6e-300, 7e-300}, x).status == cg_status::stagnated);
}

} // namespace
