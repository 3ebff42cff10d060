// The forms in which CG takes a system, and the errors for those it cannot take.
#include "cg_systems.hpp"

#include <orime/orime.hpp>

#include <doctest/doctest.h>

#include <algorithm>

namespace {

using namespace cg_test;
using vector = std::vector<double>;

vector solution(const orime::csr_view<double>& a, const vector& b) {
    vector x(b.size());
    const orime::cg_result result = orime::cg_solver<double>(a).solve(b, x);
    CHECK(result.converged());
    return x;
}

void check_refused(const matrix<double>& a, const char* cause) {
    CHECK_THROWS_WITH_AS(orime::cg_solver<double>{a.view()}, doctest::Contains(cause), orime::input_error);
}

TEST_CASE("index types and the order within a row do not change a bit") {
    matrix<double> a = random_definite(300);
    const vector b = random_vector(a.rows());
    const vector expected = solution(a.view(), b);
    const std::vector<std::size_t> start(a.start.begin(), a.start.end());
    CHECK(solution({start, std::vector<long long>(a.column.begin(), a.column.end()), a.value}, b) == expected);
    for (std::size_t i = 0; i < a.rows(); ++i) {
        std::reverse(a.column.begin() + a.start[i], a.column.begin() + a.start[i + 1]);
        std::reverse(a.value.begin() + a.start[i], a.value.begin() + a.start[i + 1]);
    }
    CHECK(solution({start, std::vector<unsigned>(a.column.begin(), a.column.end()), a.value}, b) == expected);
}

TEST_CASE("repeated columns add up") {
    const vector x = solution(matrix<double>{{0, 3, 6}, {0, 1, 0, 1, 0, 1}, {5, 1, -1, 0, 1, 3}}.view(), {6, 7});
    CHECK(x[0] == doctest::Approx(1).epsilon(1e-12));
    CHECK(x[1] == doctest::Approx(2).epsilon(1e-12));
}

TEST_CASE("the solver keeps its own copy of the matrix, and can be moved") {
    matrix<double> a = dense({{4, 1}, {1, 3}});
    orime::cg_solver<double> first(a.view());
    std::ranges::fill(a.value, 0);
    orime::cg_solver<double> second = std::move(first);
    vector x(2);
    CHECK(second.solve(vector{6, 7}, x).converged());
    CHECK(x[1] == doctest::Approx(2).epsilon(1e-12));
}

TEST_CASE("inside a data region, b and x stay on the device") {
    orime::cg_solver<double> solver(dense({{4, 1}, {1, 3}}).view());
    const vector b{6, 7};
    vector x(2);
    orime::data_region region(orime::copyin(b), orime::copy(x));
    CHECK(solver.solve(b, x).converged());
    CHECK(x == vector{0, 0});
    region.close();
    CHECK(x[1] == doctest::Approx(2).epsilon(1e-12));
}

TEST_CASE("a malformed matrix gets an error that says where") {
    check_refused({{}, {}, {}}, "row_start is empty");
    check_refused({{1, 2, 3}, {1, 2}, {1, 1}}, "row_start[0] is 1");
    check_refused({{0, 3, 2}, {0, 1}, {1, 1}}, "row_start[2] is 2, less than the 3");
    check_refused({{0, 1, 3}, {0, 1}, {1, 1}}, "ends at 3, but there are 2 columns and 2 values");
    check_refused({{0, 1, 2}, {0, 1}, {1}}, "2 columns and 1 values");
    check_refused({{0, 1, 2}, {1, 2}, {1, 1}}, "column[1] is 2");
    check_refused({{0, 1, 2}, {-1, 1}, {1, 1}}, "column[0] is -1");
    check_refused(dense({{2, 1}, {std::nan(""), 3}}), "nan in row 2, column 1");
    check_refused(dense({{2, -HUGE_VAL}, {1, 3}}), "-inf in row 1, column 2");
    check_refused(dense({{2, 1}, {1, 0}}), "zero in row 2");
    check_refused({{0, 2, 3}, {0, 1, 0}, {2, 1, 1}}, "zero in row 2");

    const std::vector<std::int64_t> wraps_to_zero{std::int64_t{1} << 32};
    CHECK_THROWS_WITH_AS(solution({std::vector{0, 1}, wraps_to_zero, vector{1}}, {1}),
                         doctest::Contains("column[0] is 4294967296"), orime::input_error);
}

TEST_CASE("an unsymmetric matrix gets an error that names an entry and the likely cause") {
    check_refused(dense({{4, 1}, {2, 3}}), "entry (1, 2) is 1, but entry (2, 1) is 2");
    check_refused({{0, 1, 3, 5}, {0, 0, 1, 1, 2}, {9, -1, 9, -1, 9}}, "only its lower triangle");
    check_refused(dense({{4, 0, -1}, {0, 4, -1}, {0, 0, 4}}), "only its upper triangle"); // It looks like a fixed row.
    check_refused(dense({{1, -1, 0}, {0, 2, -1}, {0, -1, 2}}), "a column that was cleared without its row");
    check_refused({{0, 3, 5}, {1, 0, 1, 0, 1}, {1, 4, 1, 1, 3}}, "entry (1, 2) is 2, but entry (2, 1) is 1");
    CHECK_THROWS_WITH_AS(orime::cg_solver<float>{dense<float>({{4, 0.1F}, {0.2F, 3}}).view()},
                         doctest::Contains("is 0.1, but"), orime::input_error);
}

TEST_CASE_TEMPLATE("a matrix that rounding has left unsymmetric is solved", T, float, double) {
    matrix<T> a = random_definite<T>(300);
    for (std::size_t k = 0; k < a.value.size(); k += 3) a.value[k] *= 1 + 3 * std::numeric_limits<T>::epsilon();
    const std::vector<T> b = random_vector<T>(a.rows());
    std::vector<T> x(b.size());
    CHECK(orime::cg_solver<T>(a.view()).solve(b, x).converged());
    CHECK(a.relative_residual(b, x) <= orime::cg_solver<T>::default_rtol);
}

TEST_CASE("bad vectors and options get an error, and x is untouched") {
    orime::cg_solver<double> solver(dense({{4, 1}, {1, 3}}).view());
    const auto refuses = [&](const vector& b, vector x, const orime::cg_options& options, const char* cause) {
        const double first = x[0];
        CHECK_THROWS_WITH_AS(solver.solve(b, x, options), doctest::Contains(cause), orime::input_error);
        CHECK(x[0] == first);
    };
    refuses({6, 7, 8}, {5, 5}, {}, "2 rows, but b has 3 and x has 2");
    refuses({6, 7}, {5}, {}, "x has 1");
    refuses({6, std::nan("")}, {5, 5}, {}, "b has NaN or infinity in row 2");
    refuses({0, 0}, {-HUGE_VAL, 5}, {}, "the first guess has NaN or infinity in row 1");
    refuses({6, 7}, {5, 5}, {.rtol = -1}, "rtol is -1");
    refuses({6, 7}, {5, 5}, {.rtol = std::nan("")}, "rtol is nan");
    refuses({6, 7}, {5, 5}, {.max_iterations = -1}, "max_iterations is -1");

    vector both{6, 7, 0};
    CHECK_THROWS_WITH_AS(solver.solve(std::span(both).first(2), std::span(both).last(2)),
                         doctest::Contains("share memory"), orime::input_error);
}

} // namespace
