// Recorded loops, and iterating without the host.
#include "support.hpp"

#include <algorithm>
#include <functional>
#include <optional>

using namespace core_test;

namespace {

/// Each pass adds 1 to every element, and is the last if their sum reaches `goal`.
struct counter {
    orime::array<double> x{3};
    orime::scalar<double> goal;
    orime::scalar<bool> done;

    void pass() {
        add(x, 1.0);
        done = total(x) >= goal;
    }
};

std::string outcome(const orime::run_result& result) {
    return std::to_string(result.iterations) + (result.done ? " done" : " not done");
}

} // namespace

TEST_CASE("recording runs nothing, freezes numbers, and follows scalars and arrays") {
    orime::array<double> x(2);
    double frozen = 1.0;
    orime::scalar<double> live = 10.0;
    const orime::graph graph = orime::record([&] {
        add(x, frozen);
        orime::loop(2).with(x, live).run(add_number);
    });
    CHECK_SAME(x.to_vector(), {0, 0});
    graph.run();
    CHECK_SAME(x.to_vector(), {11, 11});
    frozen = 2.0;
    live = 100.0;
    x.write()[1] = 0.0;
    graph.run();
    graph.run();
    CHECK_SAME(x.to_vector(), {213, 202});
}

TEST_CASE("run_until stops at done or at the limit, whichever comes first") {
    counter state;
    const bool through_host = [] {
        bool chosen = false;
        SUBCASE("on the device alone") {}
        SUBCASE("with a host step in each pass") { chosen = true; }
        return chosen;
    }();
    const orime::graph graph = orime::record([&] {
        state.pass();
        if (through_host) orime::host_step([] {});
    });
    // Devices launch passes in batches, so these lie around multiples of 8.
    for (const int64_t needed : {1, 2, 7, 8, 9, 16, 17, 100}) {
        for (const int64_t limit : {int64_t{0}, int64_t{1}, needed - 1, needed, needed + 1, INT64_MAX}) {
            INFO("needed ", needed, ", limit ", limit);
            std::ranges::fill(state.x.write(), 0.0);
            state.goal = 3.0 * static_cast<double>(needed);
            state.done = false;
            const int64_t passes = std::min(needed, limit);
            CHECK(outcome(graph.run_until(state.done, limit)) == outcome({passes, passes == needed}));
            CHECK_SAME(state.x.to_vector(), reals(3, static_cast<double>(passes)));
            CHECK(state.done.get() == (passes == needed));
        }
    }
}

TEST_CASE("run_until tests before the first pass, and can go on after a limit") {
    counter state;
    const orime::graph graph = orime::record([&] { state.pass(); });
    state.goal = 30.0;
    state.done = true;
    CHECK(outcome(graph.run_until(state.done, 5)) == "0 done");
    CHECK(outcome(graph.run_until(state.done, 0)) == "0 done");
    state.done = false;
    CHECK(outcome(graph.run_until(state.done, 4)) == "4 not done");
    graph.run();
    CHECK(outcome(graph.run_until(state.done, 50)) == "5 done");
    CHECK(outcome(graph.run_until(orime::scalar<bool>(false), 3)) == "3 not done");
    CHECK_SAME(state.x.to_vector(), {13, 13, 13});
    CHECK_ERROR(input_error, "negative", graph.run_until(state.done, -1));
}

TEST_CASE("a pass runs to its end although done is set in its middle") {
    counter state;
    orime::array<double> after(1);
    state.goal = 9.0;
    const orime::graph graph = orime::record([&] {
        state.pass();
        add(after, 1.0);
    });
    CHECK(outcome(graph.run_until(state.done, 100)) == "3 done");
    CHECK(after.read()[0] == 3.0);
}

TEST_CASE("recorded swaps leave each array where plain code would") {
    // The swaps repeat after 2, 3 and 13 passes; the last is too long to prepare as one sequence.
    for (const size_t count : {2U, 3U, 13U}) {
        std::vector<orime::array<double>> ring;
        reals expected = counting<double>(count);
        ring.reserve(count);
        for (const double start : expected) ring.emplace_back(reals{start});
        const orime::graph graph = orime::record([&] {
            add(ring[0], 100.0);
            for (size_t k = 1; k < count; ++k) orime::swap(ring[k - 1], ring[k]);
        });
        for (const int passes : {1, 2, 1, 3, 8, 25, 1}) {
            INFO(count, " arrays, ", passes, " passes");
            if (passes == 1)
                graph.run();
            else
                CHECK(graph.run_until(false, passes).iterations == passes);
            for (int pass = 0; pass < passes; ++pass) {
                expected[0] += 100.0;
                std::rotate(expected.begin(), expected.begin() + 1, expected.end());
            }
            reals actual(count);
            for (size_t k = 0; k < count; ++k) actual[k] = ring[k].read()[0];
            CHECK_SAME(actual, expected);
        }
    }
}

TEST_CASE("a recorded iteration has the bits and the count of serial code") {
    // Large enough for threads to share each loop.
    reals expected = random_numbers(16).doubles(40'000);
    orime::array<double> now(expected);
    orime::array<double> next = now;
    orime::scalar<bool> done;
    const orime::graph sweep = orime::record([&] {
        const auto change =
            orime::loop(orime::range(1, now.size() - 1)).with(now, next).max([](auto i, auto a, auto b) {
                b[i] = (a[i - 1] + a[i] + a[i + 1]) / 3;
                return orime::abs(b[i] - a[i]);
            });
        orime::swap(now, next);
        done = change < 9000.0;
    });

    int64_t passes = 0;
    for (double change = infinity; change >= 9000.0; ++passes) {
        const reals old = expected;
        change = 0;
        for (size_t i = 1; i + 1 < old.size(); ++i) {
            expected[i] = (old[i - 1] + old[i] + old[i + 1]) / 3;
            change = std::max(change, std::abs(expected[i] - old[i]));
        }
    }
    REQUIRE(passes > 16);
    CHECK(outcome(sweep.run_until(done, 10'000)) == outcome({passes, true}));
    CHECK_SAME(now.to_vector(), expected);
}

TEST_CASE("scalar arithmetic, scalar swaps and array copies are recorded in order") {
    orime::scalar<int64_t> a = 0;
    orime::scalar<int64_t> b = 1;
    orime::array<double> x(1);
    orime::array<double> before(1);
    const auto fibonacci = [&] {
        a += b;
        orime::swap(a, b);
    };
    CHECK(orime::record(fibonacci).run_until(false, 10).iterations == 10);
    CHECK(a.get() == 55);
    const orime::graph with_loops = orime::record([&] {
        before = x;
        fibonacci();
        add(x, 1.0);
    });
    with_loops.run_until(false, 10);
    CHECK(a.get() == 6765);
    CHECK(before.read()[0] == 9.0);
}

TEST_CASE("a host step runs in every pass, between its neighbours") {
    orime::array<double> x(1);
    reals seen;
    const auto pass = [&] {
        add(x, 1.0);
        orime::host_step([&] { seen.push_back(x.write()[0] *= 2); });
        add(x, 1.0);
    };
    const orime::graph graph = orime::record(pass);
    CHECK(seen.empty());
    pass();
    graph.run_until(false, 2);
    CHECK_SAME(seen, {2, 8, 20});
    CHECK(x.read()[0] == 21.0);
}

TEST_CASE("a graph may hold another, or nothing, and keeps its arrays alive") {
    orime::array<double> x(1);
    const orime::graph inner = [&] {
        orime::array<double> own(1);
        return orime::record([&] {
            add(own, 1.0);
            orime::loop(1).with(own, x).run(copy_element);
        });
    }();
    orime::record([&] { inner.run(), inner.run(); }).run_until(false, 3);
    CHECK(x.read()[0] == 6.0);
    CHECK(outcome(orime::graph().run_until(false, 4)) == "4 not done");
    CHECK(outcome(orime::record([&] { orime::loop(0).with(x, 1.0).run(add_number); }).run_until(false, 4)) ==
          "4 not done");
}

TEST_CASE("a graph uses the user's memory only while it is present") {
    reals x(2);
    const auto pass = [&] { add(x, 1.0); };
    CHECK_ERROR(input_error, "not present", orime::record(pass));
    std::optional<orime::data_region> region(std::in_place, orime::copy(x));
    const orime::graph graph = orime::record(pass);
    graph.run();
    region.reset();
    CHECK_ERROR(input_error, "not present", graph.run());
    CHECK_ERROR(input_error, "not present", graph.run_until(false, 2));

    // This takes the storage that the first region had.
    reals other(2);
    const orime::data_region in_the_way(orime::copy(other));
    region.emplace(orime::copy(x));
    graph.run();
    region.reset();
    CHECK_SAME(x, {2, 2});
}

TEST_CASE("what a graph cannot repeat is an error, and ends the recording") {
    orime::array<double> a(2);
    orime::array<double> b(2);
    orime::array<double> longer(3);
    reals x(2);
    orime::data_region region(orime::copy(x));
    const auto after_a_loop = [&](const std::function<void()>& action) {
        static_cast<void>(orime::record([&] { add(a, 1.0), action(); }));
    };
    const char* const inside = "inside orime::record";
    CHECK_ERROR(input_error, inside, after_a_loop([&] { static_cast<void>(total(a).get()); }));
    CHECK_ERROR(input_error, inside, after_a_loop([&] { static_cast<void>(a.read()); }));
    CHECK_ERROR(input_error, inside, after_a_loop([&] { a.write()[0] = 1; }));
    CHECK_ERROR(input_error, inside, after_a_loop([&] { add(orime::array<double>(2), 1.0); }));
    CHECK_ERROR(input_error, inside, after_a_loop([&] { orime::update_host(x); }));
    CHECK_ERROR(input_error, inside, after_a_loop([&] { const orime::data_region inner(orime::copy(x)); }));
    CHECK_ERROR(input_error, inside, after_a_loop([&] { orime::graph().run_until(false, 1); }));
    CHECK_ERROR(input_error, "orime::swap", after_a_loop([&] { std::swap(a, b); }));
    CHECK_ERROR(input_error, "orime::swap", after_a_loop([&] { orime::swap(a, longer), orime::swap(a, longer); }));
    // Before the loop, std::swap would happen once, and not in every pass.
    CHECK_ERROR(input_error, "orime::swap", orime::record([&] { std::swap(a, b), add(a, 1.0); }));
    add(a, 5.0);
    CHECK_SAME(a.to_vector(), {5, 5});
}
