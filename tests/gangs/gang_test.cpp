// Gangs against plain loops: shared memory, lanes' own values, reductions over lanes, and the limits.
#include "tests/core/support.hpp"

using namespace core_test;

namespace gang_test {

struct weighted {
    double value;
    int counts[2];
};
ORIME_RECORD(weighted, value, counts);

constexpr auto reverse_tile = [](auto gang, auto t, auto x, auto y) {
    auto tile = orime::shared<double, 256>(gang);
    gang.each([&](auto lane) { tile[lane] = x[t * gang.size() + lane]; });
    gang.each([&](auto lane) { y[t * gang.size() + lane] = tile[gang.size() - 1 - lane]; });
};

reals reversed_in_runs(reals values, size_t length) {
    for (auto run = values.begin(); run != values.end(); run += std::ptrdiff_t(length))
        std::reverse(run, run + std::ptrdiff_t(length));
    return values;
}

/// The order that docs/gangs.md gives.
double sum_over_lanes(std::span<const double> values) {
    double shares[16] = {};
    for (size_t k = 0; k < values.size(); ++k) shares[k % 16] += values[k];
    return std::accumulate(shares, shares + 16, 0.0);
}

TEST_CASE("lanes exchange values through shared memory") {
    for (const size_t lanes : {256U, 37U}) {
        const reals x = random_numbers(1).doubles(11 * lanes);
        reals y(x.size());
        orime::loop(11).gangs(lanes).with(x, y).run(reverse_tile);
        CHECK_SAME(y, reversed_in_runs(x, lanes));
    }
}

TEST_CASE("few groups take many gangs in turn, and a gang may work in place") {
    reals x = random_numbers(2).doubles(23 * 37);
    const reals expected = reversed_in_runs(x, 37);
    orime::loop(23).with(x, x).num_gangs(3).gangs(37).run(reverse_tile);
    CHECK_SAME(x, expected);
    orime::loop(0).with(x, x).num_gangs(3).gangs(37).run(reverse_tile);
    CHECK_SAME(x, expected);
}

TEST_CASE("a gang of three dimensions, in a loop of two, starts with zeros") {
    integers out(3 * 2 * 30);
    orime::loop(3, 2).gangs<2, 3, 5>().with(orime::shaped(out, 3, 2, 30)).run([](auto gang, auto s, auto t, auto out) {
        auto cells = orime::shared<int64_t, 5, 3, 2>(gang);
        gang.each([&](auto i, auto j, auto k) { cells(k, j, i) += 100 * i + 10 * j + k; });
        gang.each([&](auto i, auto j, auto k) {
            const auto position = (i * gang.extent(1) + j) * gang.extent(2) + k;
            out(s, t, position) = cells(position / 6, position / 2 % 3, position % 2) + 1000 * (2 * s + t);
        });
    });
    integers expected;
    for (int gang = 0; gang < 6; ++gang)
        for (int k = 0; k < 5; ++k)
            for (int j = 0; j < 3; ++j)
                for (int i = 0; i < 2; ++i) expected.push_back(1000 * gang + 100 * i + 10 * j + k);
    CHECK_SAME(out, expected);
}

TEST_CASE("steps in a loop see each other's stores, in shared and in global memory") {
    constexpr size_t lanes = 64;
    const integers steps{0, 1, 5, 2};
    integers x = counting(steps.size() * lanes);
    integers expected = x;
    orime::loop(steps.size()).gangs(lanes).with(steps, x).run([](auto gang, auto t, auto steps, auto x) {
        auto tile = orime::shared<int64_t, lanes>(gang);
        auto seen = orime::per_lane(gang, int64_t{1});
        for (auto step : orime::range(0, steps[t])) {
            gang.each([&](auto lane) { tile[lane] = x[t * 64 + (lane + 1) % 64] + step; });
            gang.each([&](auto lane) {
                seen[lane] += tile[63 - lane];
                x[t * 64 + lane] = seen[lane];
            });
        }
    });
    for (size_t t = 0; t < steps.size(); ++t) {
        integers seen(lanes, 1);
        for (int64_t step = 0; step < steps[t]; ++step) {
            for (size_t lane = 0; lane < lanes; ++lane)
                seen[lane] += expected[t * lanes + (lanes - lane) % lanes] + step;
            std::ranges::copy(seen, &expected[t * lanes]);
        }
    }
    CHECK_SAME(x, expected);
}

TEST_CASE("outside each, code runs as if once") {
    integers counts(5, 10);
    integers tickets(5 * 48);
    integers next{100};
    orime::loop(5)
        .gangs(48)
        .with(counts, tickets, next)
        .run([](auto gang, auto t, auto counts, auto tickets, auto next) {
            counts[t] += 1;
            auto rounds = orime::local(t, 0);
            orime::repeat_while([&] { return counts[t] < 12 + t; }, [&] { counts[t] += 1, ++rounds; });
            const auto first = orime::atomic_fetch_add(next[0], gang.size());
            gang.each([&](auto lane) { tickets[t * 48 + lane] = first + lane + 1000 * (rounds - t - 1); });
        });
    CHECK_SAME(counts, integers{12, 13, 14, 15, 16});
    CHECK(next[0] == 100 + 5 * 48);
    std::ranges::sort(tickets);
    integers expected(tickets.size());
    std::iota(expected.begin(), expected.end(), 100);
    CHECK_SAME(tickets, expected);
}

TEST_CASE("reductions over lanes have a fixed order") {
    for (const size_t lanes : {5U, 1000U}) {
        const reals x = random_numbers(3).doubles(3 * lanes);
        reals out(3 * 4);
        orime::loop(3).gangs(lanes).with(x, out).run([](auto gang, auto t, auto x, auto out) {
            const auto own = [&](auto lane) { return x[t * gang.size() + lane]; };
            const auto sum = gang.sum(own);
            out[4 * t] = sum;
            out[4 * t + 1] = gang.min(own);
            out[4 * t + 2] = gang.max(own);
            out[4 * t + 3] = orime::cast<double>(gang.sum([&](auto lane) { return own(lane) > sum; }));
        });
        reals expected;
        for (size_t t = 0; t < 3; ++t) {
            const auto own = std::span(x).subspan(t * lanes, lanes);
            const double sum = sum_over_lanes(own);
            expected.insert(expected.end(), {sum, std::ranges::min(own), std::ranges::max(own),
                                             double(std::ranges::count_if(own, [&](double v) { return v > sum; }))});
        }
        CHECK_SAME(out, expected);
    }
}

TEST_CASE("a loop of gangs can be a reduction, in a graph too") {
    const reals values = random_numbers(4).doubles(300 * 20);
    const orime::array x(values);
    orime::scalar<double> sum;
    const orime::graph pass = orime::record([&] {
        sum += orime::loop(orime::range(0, 6000, 20)).gangs(20).with(x).sum([](auto gang, auto first, auto x) {
            return gang.sum([&](auto lane) { return x[first + lane]; });
        });
    });
    pass.run();
    pass.run();
    reals each;
    for (size_t first = 0; first < values.size(); first += 20)
        each.push_back(sum_over_lanes(std::span(values).subspan(first, 20)));
    CHECK(sum.get() == 2 * total(each).get());
}

TEST_CASE("shared arrays and lanes' own values hold records") {
    std::vector<weighted> items(16);
    for (int k = 0; k < 16; ++k) items[size_t(k)] = {0.5 * k, {k, -k}};
    orime::loop(1).gangs(16).with(items).run([](auto gang, auto, auto items) {
        auto tile = orime::shared<weighted, 16>(gang);
        auto own = orime::per_lane(gang, weighted{1.0, {2, 3}});
        gang.each([&](auto lane) {
            tile[lane] = items[lane];
            tile[lane].counts[lane % 2] += 100;
            own[lane].value += items[lane].value;
        });
        gang.each([&](auto lane) {
            own[lane].counts[0] += tile[15 - lane].counts[0];
            own[lane].counts[1] += orime::load(tile[15 - lane]).counts[1];
            items[lane] = own[lane];
        });
    });
    for (int k = 0; k < 16; ++k) {
        CHECK(items[size_t(k)].value == 1 + 0.5 * k);
        CHECK(items[size_t(k)].counts[0] == 2 + 15 - k + 100 * (k % 2));
        CHECK(items[size_t(k)].counts[1] == 3 - 15 + k + 100 * (1 - k % 2));
    }
}

TEST_CASE("a gang or a shared array that is too large gets an error with the limit") {
    reals x(1);
    const orime::device_properties limits = orime::device().properties();
    const std::string lanes = "the limit on " + orime::device().name() + " is " + std::to_string(limits.max_gang_lanes);
    CHECK_ERROR(input_error, lanes.c_str(), orime::loop(1).gangs(1025).with(x, x).run(reverse_tile));
    CHECK_ERROR(input_error, lanes.c_str(), orime::loop(1).gangs(SIZE_MAX).with(x, x).run(reverse_tile));
    CHECK_ERROR(input_error, lanes.c_str(), orime::loop(1).vector_length(2048).with(x, 1.0).run(add_number));
    CHECK_ERROR(input_error, "needs a positive number", orime::loop(1).gangs(4, 0));

    const auto greedy = [](auto gang, auto, auto x) { x[0] = orime::shared<double, 1000, 1000>(gang)(0, 0); };
    const std::string bytes = "needs 8000000 bytes of shared memory, and the limit on " + orime::device().name() +
                              " is " + std::to_string(limits.max_shared_bytes);
    CHECK_ERROR(input_error, bytes.c_str(), orime::loop(1).gangs(8).with(x).run(greedy));

    const auto full_with_answer = [](auto gang, auto, auto x) {
        x[0] = orime::atomic_fetch_add(orime::shared<double, 6144>(gang)[0], 1.0);
    };
    CHECK_ERROR(input_error, "needs 49168 bytes", orime::loop(1).gangs(8).with(x).run(full_with_answer));
}

TEST_CASE("what would differ between lanes and a loop is refused") {
    reals x(8);
    const auto gangs = orime::loop(1).gangs(8).with(x);
    CHECK_ERROR(kernel_error, "orime::per_lane", gangs.run([](auto gang, auto t, auto x) {
        auto sum = orime::local(t, 0.0);
        gang.each([&](auto lane) { sum += x[lane]; });
        x[0] = sum;
    }));
    CHECK_ERROR(kernel_error, "orime::per_lane", gangs.run([](auto gang, auto t, auto x) {
        auto room = orime::local_array<double, 8>(t);
        gang.each([&](auto lane) { room[lane] = x[lane]; });
    }));
    CHECK_ERROR(kernel_error, "plain C++ variable", gangs.run([](auto gang, auto, auto x) {
        double count = 0;
        gang.each([&](auto lane) { x[lane] = count++; });
    }));
    CHECK_ERROR(kernel_error, "other than the lane itself", gangs.run([](auto gang, auto, auto x) {
        auto own = orime::per_lane(gang, 0.0);
        gang.each([&](auto lane) { x[lane] = own[7 - lane]; });
    }));
    CHECK_ERROR(kernel_error, "inside another each", gangs.run([](auto gang, auto, auto x) {
        gang.each([&](auto lane) { x[lane] = gang.sum([&](auto other) { return x[other]; }); });
    }));
}

} // namespace gang_test
