// The solver and the sparse formats in double_float.
#include "cg_systems.hpp"

#include "solvers/sparse/choose_format.hpp"

#include <doctest/doctest.h>

namespace {

using namespace cg_test;
using orime::double_float;
using orime::detail::sparse_format;

template <class To, class From>
std::vector<To> converted(const std::vector<From>& values) {
    return std::vector<To>(values.begin(), values.end());
}

matrix<double_float> in_pairs(const matrix<double>& a) { return {a.start, a.column, converted<double_float>(a.value)}; }

TEST_CASE("CG in double_float reaches a residual far below that of float") {
    const matrix<double> a = random_definite(700);
    const std::vector<double> b = random_vector(a.rows());
    std::vector<double_float> x(a.rows());
    orime::cg_solver<double_float> solver(in_pairs(a).view());

    CHECK(solver.solve(converted<double_float>(b), x, {.rtol = 1e-12}).converged());
    CHECK(a.relative_residual(b, converted<double>(x)) < 1.1e-12);
    CHECK(solver.solve(converted<double_float>(b), x, {.rtol = 1e-17}).status == orime::cg_status::stagnated);
}

TEST_CASE("every format multiplies double_float as a serial loop does") {
    constexpr int rows = 300;
    matrix<double_float> a;
    for (int i = 0; i < rows; ++i) {
        std::map<int, double_float> row;
        for (const int j : {i - 7, i, i + 7})
            if (j >= 0 && j < rows && (i + j) % 11 != 0) row[j] = 1.0 / (3 + i + j);
        a.add_row(row);
    }
    const auto values = converted<double_float>(random_vector(rows));
    const orime::array<double_float> x(values);
    const orime::detail::checked_csr<double_float> checked(a.view(), orime::device());
    for (const sparse_format format : {sparse_format::csr, sparse_format::sell_gpu, sparse_format::dia_cpu,
                                       sparse_format::sell_cpu, sparse_format::dia_gpu}) {
        orime::array<double_float> y(rows);
        orime::scalar<orime::double_float> unused;
        store(checked, {format, {-7, 0, 7}, 1})->multiply(x, y, unused);
        CHECK((y.to_vector() == a.times(values)));
    }
}

} // namespace
