// Watching a solve, and stopping it.
#include "cg_systems.hpp"

#include <orime/error.hpp>

#include <doctest/doctest.h>

#include <thread>

namespace {

struct monitored_system {
    cg_test::matrix<double> a = cg_test::random_definite(200);
    std::vector<double> b = cg_test::random_vector(200), x = std::vector<double>(200);
    orime::cg_solver<double> solver{a.view()};
};

} // namespace

TEST_CASE_FIXTURE(monitored_system, "a monitor is called when it asks to be, sees the residual, and changes no bit") {
    std::vector<double> unwatched = x;
    const orime::cg_result expected = solver.solve(b, unwatched);
    std::vector<orime::cg_progress> seen;
    const auto note = [&](const orime::cg_progress& now) { return seen.push_back(now), std::ssize(seen); };
    CHECK(solver.solve(b, x, {.monitor = note}).iterations == expected.iterations);
    CHECK(x == unwatched);

    REQUIRE(seen.size() > 5);
    for (std::int64_t call = 0; call < 5; ++call) {
        const orime::cg_progress& now = seen[static_cast<std::size_t>(call)];
        CHECK(now.iterations == call * (call + 1) / 2);
        std::vector<double> early(200);
        solver.solve(b, early, {.max_iterations = now.iterations});
        CHECK(now.relative_residual == doctest::Approx(a.relative_residual(b, early)).epsilon(1e-9).scale(0));
    }
}

TEST_CASE_FIXTURE(monitored_system, "a monitor that returns 0 ends the solve with the x of that moment") {
    for (const std::int64_t last : {0, 7}) {
        std::vector<double> expected(200), stopped(200);
        solver.solve(b, expected, {.max_iterations = last});
        const orime::cg_result result =
            solver.solve(b, stopped, {.monitor = [&](const orime::cg_progress& now) { return last - now.iterations; }});
        CHECK(orime::to_string(result.status) == "interrupted");
        CHECK(result.iterations == last);
        CHECK(stopped == expected);
    }
}

TEST_CASE_FIXTURE(monitored_system, "a monitor's exception reaches the caller, and the solver still works") {
    const auto object = [](const orime::cg_progress& now) {
        return now.iterations > 0 ? throw std::range_error("enough") : 3;
    };
    CHECK_THROWS_AS(solver.solve(b, x, {.monitor = object}), std::range_error);
    CHECK(solver.solve(b, x).converged());
    CHECK(a.relative_residual(b, x) <= 1e-8);
}

TEST_CASE_FIXTURE(monitored_system, "a monitor may use another solver, but not its own") {
    orime::cg_solver<double> other(a.view());
    std::vector<double> inner(200);
    const auto using_solver = [&](orime::cg_solver<double>& used) {
        return orime::cg_options{.monitor = [&](const orime::cg_progress&) { return used.solve(b, inner), 1000; }};
    };
    CHECK_THROWS_WITH_AS(solver.solve(b, x, using_solver(solver)), doctest::Contains("a solver of its own"),
                         orime::input_error);
    CHECK(solver.solve(b, x, using_solver(other)).converged());
    CHECK(x == inner);
}

TEST_CASE_FIXTURE(monitored_system, "threads that share a solver get the bits that they would get alone") {
    // The monitor lets go of the runtime after each iteration, so that the other thread could come in between.
    const orime::cg_options options{.max_iterations = 10,
                                    .monitor = [](const orime::cg_progress&) { return std::this_thread::yield(), 1; }};
    const auto solutions = [&](unsigned first_seed) {
        std::vector<std::vector<double>> all;
        for (unsigned seed = first_seed; seed < first_seed + 5; ++seed)
            solver.solve(cg_test::random_vector(200, seed), all.emplace_back(200), options);
        return all;
    };
    std::vector<std::vector<double>> theirs;
    std::thread other([&] { theirs = solutions(10); });
    const std::vector<std::vector<double>> ours = solutions(20);
    other.join();
    CHECK((theirs == solutions(10) && ours == solutions(20)));
}
