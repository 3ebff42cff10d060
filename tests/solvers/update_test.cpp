// New values for a solver, and matrices that stay on the device.
#include "../core/faulty_backend.hpp"
#include "cg_systems.hpp"

#include <orime/orime.hpp>

#include <doctest/doctest.h>

#include <algorithm>

namespace {

using namespace cg_test;
using orime::preconditioner;
using vector = std::vector<double>;

vector solution_by(orime::cg_solver<double>& solver, const vector& b) {
    vector x(b.size());
    CHECK(solver.solve(b, x).converged());
    return x;
}

vector fresh_solution(const matrix<double>& a, const vector& b, preconditioner kind = preconditioner::jacobi) {
    orime::cg_solver<double> solver(a.view(), {kind});
    return solution_by(solver, b);
}

/// A + shift I, times a factor.
matrix<double> shifted(matrix<double> a, double shift, double factor = 1) {
    for (std::size_t i = 0, k = 0; i < a.rows(); ++i)
        for (; k < static_cast<std::size_t>(a.start[i + 1]); ++k)
            a.value[k] = factor * (a.value[k] + (static_cast<std::size_t>(a.column[k]) == i ? shift : 0));
    return a;
}

/// Each row lists its entries backwards, and then again, with half of the value each time.
matrix<double> scrambled(const matrix<double>& a) {
    matrix<double> result;
    for (std::size_t i = 0; i < a.rows(); ++i) {
        for (int pass = 0; pass < 2; ++pass) {
            for (auto k = static_cast<std::size_t>(a.start[i + 1]); k-- > static_cast<std::size_t>(a.start[i]);) {
                result.column.push_back(a.column[k]);
                result.value.push_back(a.value[k] / 2);
            }
        }
        result.start.push_back(static_cast<int>(result.column.size()));
    }
    return result;
}

TEST_CASE("an update gives the bits of a new solver") {
    for (const matrix<double>& a : {random_definite(300, 280), shifted(square_mesh(12).assembled(), 1)}) {
        const vector b = random_vector(a.rows());
        orime::cg_solver<double> solver(a.view()), of_scrambled(scrambled(a).view());
        matrix<double> rounded = shifted(a, 3); // A format that kept one triangle cannot hold this.
        rounded.value[1] = std::nextafter(rounded.value[1], 0.0);
        for (const matrix<double>& next : {shifted(a, 0.01), shifted(a, 0.02), shifted(a, 0.02, -1),
                                           shifted(a, 2, -1e100), shifted(a, 3), rounded}) {
            const vector expected = fresh_solution(next, b);
            CHECK(next.relative_residual(b, expected) <= 1e-8);
            solver.update(next.value);
            CHECK(solution_by(solver, b) == expected);
            of_scrambled.update(orime::array(scrambled(next).value));
            CHECK(solution_by(of_scrambled, b) == expected);
        }
    }
}

TEST_CASE("an update renews all levels of a multigrid") {
    const matrix<double> laplacian = square_mesh(20).assembled();
    const matrix<double> first = shifted(laplacian, 0.5), second = shifted(laplacian, 1e-4, 1e6);
    const vector b = random_vector(first.rows());
    orime::cg_solver<double> solver(first.view(), {preconditioner::multigrid});
    const vector at_first = solution_by(solver, b);
    solver.update(second.value);
    vector x(b.size());
    CHECK(solver.solve(b, x).iterations <= 16);
    CHECK(second.relative_residual(b, x) <= 1.1e-8);
    solver.update(first.value);
    CHECK(solution_by(solver, b) == at_first);
}

TEST_CASE("a multigrid keeps up with values that change a little in each of many updates") {
    const matrix<double> first = shifted(square_mesh(20).assembled(), 4);
    const vector b = random_vector(first.rows());
    orime::cg_solver<double> solver(first.view(), {preconditioner::multigrid});
    const auto launches_to_update = [&](const matrix<double>& next) {
        const std::int64_t before = orime::device().counters().launches;
        solver.update(next.value);
        return orime::device().counters().launches - before;
    };
    // As the shift goes, the largest eigenvalue of the scaled matrix rises by a third.
    constexpr int steps = 32;
    std::int64_t fewest = INT64_MAX, most = 0;
    for (int step = 1; step <= steps; ++step) {
        const std::int64_t launches = launches_to_update(shifted(first, -3.99 * step / steps));
        fewest = std::min(fewest, launches);
        most = std::max(most, launches);
    }
    CHECK(fewest + 30 <= most); // Some updates have skipped the Lanczos steps, and some have not.
    vector x(b.size());
    CHECK(solver.solve(b, x).iterations <= 14);
    CHECK(shifted(first, -3.99).relative_residual(b, x) <= 1.1e-8);
}

TEST_CASE("a refused update leaves the solver as it was") {
    orime::cg_solver<double> solver(dense({{4, 1}, {1, 3}}).view());
    const vector expected = solution_by(solver, {6, 7});
    const auto check_refused = [&](const vector& values, const char* cause) {
        CHECK_THROWS_WITH_AS(solver.update(values), doctest::Contains(cause), orime::input_error);
        CHECK(solution_by(solver, {6, 7}) == expected);
    };
    check_refused({4, 1, 1}, "was given 4 values, but the update has 3");
    check_refused({9, 1, 1, std::nan("")}, "nan in row 2, column 2");
    check_refused({9, 1, 2, 9}, "not symmetric");
    check_refused({9, 1, 1, 0}, "zero in row 2");
    CHECK_THROWS_WITH_AS(orime::cg_solver<double>(identity_operator(2), {preconditioner::none}).update(vector{1}),
                         doctest::Contains("matrix-free"), orime::input_error);
}

TEST_CASE("after an update that the device has interrupted, a solver has its old matrix or refuses to solve") {
    const matrix<double> a = shifted(square_mesh(20).assembled(), 0.5), next = shifted(a, 2);
    const vector b = random_vector(a.rows());
    const auto [where, backend] = core_test::new_faulty_device();
    orime::cg_solver<double> solver(a.view(), {preconditioner::multigrid, where});
    const vector expected = solution_by(solver, b);
    int launches = 0, refusals = 0;
    backend->before_each_call = [&](std::string_view operation) { launches += operation == "launch"; };
    solver.update(next.value);
    backend->before_each_call = nullptr;
    solver.update(a.value);
    REQUIRE(launches > 20);
    for (int successes = 0; successes < launches; successes += 7) {
        backend->fail("launch", successes);
        CHECK_THROWS_AS(solver.update(next.value), orime::device_error);
        backend->mend();
        try {
            vector x(b.size());
            solver.solve(b, x);
            CHECK(a.relative_residual(b, x) <= 1.1e-8);
        } catch (const orime::input_error& refusal) {
            CHECK(std::string_view(refusal.what()).ends_with("call update again"));
            ++refusals;
        }
        solver.update(a.value);
        CHECK(solution_by(solver, b) == expected);
    }
    CHECK(refusals > 0);
}

template <class T>
orime::array<T> made_on_device(const std::vector<T>& values) {
    orime::array<T> copy(values.size());
    orime::loop(values.size()).with(values, copy).run([](auto i, auto from, auto to) { to[i] = from[i]; });
    return copy;
}

TEST_CASE("a matrix in arrays stays on the device, and gives the bits of one on the host" *
          doctest::test_suite("huge")) {
    known_system system = with_replaced_rows(90); // It is symmetric only but for rounding and its fixed rows.
    system.a.value[system.a.value.size() / 2] *= 1 + 1e-12;
    const matrix<double> a = scrambled(system.a);
    const orime::array start = made_on_device(std::vector<std::size_t>(a.start.begin(), a.start.end()));
    const orime::array column = made_on_device(a.column);
    const orime::array value = made_on_device(a.value);
    for (const preconditioner kind : {preconditioner::jacobi, preconditioner::multigrid}) {
        const std::int64_t before = orime::device().counters().bytes_to_host;
        orime::cg_solver solver(orime::csr_view(start, column, value), {kind});
        solver.update(value);
        CHECK(orime::device().counters().bytes_to_host - before < 8 * start.size());
        CHECK(solution_by(solver, system.b) == fresh_solution(system.a, system.b, kind));
    }
}

TEST_CASE("a malformed matrix in arrays gets the errors of one on the host") {
    const auto check_refused = [](const matrix<double>& a, const char* cause) {
        const orime::array start = made_on_device(a.start), column = made_on_device(a.column);
        const orime::array value = made_on_device(a.value);
        CHECK_THROWS_WITH_AS(orime::cg_solver<double>(orime::csr_view(start, column, value)), doctest::Contains(cause),
                             orime::input_error);
    };
    check_refused({{}, {}, {}}, "row_start is empty");
    check_refused({{0, 9, 2}, {0, 1}, {1, 1}}, "row_start[2] is 2, less than the 9");
    check_refused({{0, 1, 2}, {1, 2}, {1, 1}}, "column[1] is 2");
    check_refused(dense({{2, 1}, {HUGE_VAL, 3}}), "inf in row 2, column 1");
    check_refused(dense({{4, 1}, {2, 3}}), "use bicgstab_solver");
}

} // namespace
