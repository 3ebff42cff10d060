// Workers whose paths part, with steps and reductions of their own inside.
#include "tests/core/support.hpp"

using namespace core_test;

TEST_CASE("each worker sums a row of its own length, and some have none") {
    constexpr int64_t rows = 19;
    random_numbers random(5);
    integers start{0};
    for (int64_t row = 0; row < rows; ++row) start.push_back(start.back() + random.between(0, 40));
    const integers values = counting(size_t(start.back()));
    integers sums(rows, -1);
    orime::loop((rows + 3) / 4)
        .gangs(4, 8)
        .with(start, values, sums)
        .run([](auto gang, auto t, auto start, auto values, auto sums) {
            gang.workers([&](auto worker, auto w) {
                const auto row = t * gang.extent(0) + w;
                orime::when(row < sums.size(), [&] {
                    sums[row] = worker.sum([&](auto lane) {
                        auto sum = orime::local(lane, int64_t{0});
                        for (auto k : orime::range(start[row] + lane, start[row + 1], worker.size())) sum += values[k];
                        return sum;
                    });
                });
            });
        });
    integers expected;
    for (size_t row = 0; row < rows; ++row)
        expected.push_back(std::accumulate(values.begin() + start[row], values.begin() + start[row + 1], int64_t{0}));
    CHECK_SAME(sums, expected);
}

TEST_CASE("workers take different branches and different numbers of passes") {
    constexpr int64_t workers = 5;
    constexpr int64_t lanes = 6;
    integers x = counting(2 * workers * lanes);
    integers expected = x;
    integers passes(2 * workers);
    integers tickets{0};
    const auto cells = orime::shaped(x, 2 * workers, lanes);
    orime::loop(2)
        .gangs(workers, lanes)
        .with(cells, passes, tickets)
        .run([](auto gang, auto t, auto x, auto passes, auto tickets) {
            auto held = orime::per_lane(gang, int64_t{0});
            gang.workers([&](auto worker, auto w) {
                const auto row = t * workers + w;
                const auto rotate = [&](auto gain) {
                    worker.each([&](auto lane) { held(w, lane) = x(row, (lane + 1) % lanes) + gain; });
                    worker.each([&](auto lane) { x(row, lane) = held(w, lane); });
                };
                orime::when(
                    row % 2 == 0,
                    [&] {
                        for (auto k : orime::range(row, 0, -3)) rotate(60 / k);
                    },
                    [&] {
                        const auto least = [&] { return worker.min([&](auto lane) { return x(row, lane); }); };
                        orime::repeat_while([&] { return least() < 40; }, [&] { rotate(7), passes[row] += 1; });
                        passes[row] += 100 * (orime::atomic_fetch_add(tickets[0], 1) < workers);
                    });
            });
        });

    integers expected_passes(passes.size());
    for (int64_t row = 0; row < 2 * workers; ++row) {
        const auto own = std::span(expected).subspan(size_t(row * lanes), lanes);
        const auto rotate = [&](int64_t gain) {
            std::rotate(own.begin(), own.begin() + 1, own.end());
            for (int64_t& value : own) value += gain;
        };
        for (int64_t k = row; row % 2 == 0 && k > 0; k -= 3) rotate(60 / k);
        for (; row % 2 == 1 && std::ranges::min(own) < 40; rotate(7)) ++expected_passes[size_t(row)];
        expected_passes[size_t(row)] += 100 * (row % 2);
    }
    CHECK_SAME(x, expected);
    CHECK_SAME(passes, expected_passes);
    CHECK(tickets[0] == workers);
}

TEST_CASE("workers share memory with their gang, but not its variables or its each") {
    integers out(3);
    const auto gangs = orime::loop(3).gangs(4, 8).with(out);
    gangs.run([](auto gang, auto t, auto out) {
        auto sums = orime::shared<int64_t, 4>(gang);
        gang.workers([&](auto worker, auto w) { sums[w] = worker.sum([&](auto lane) { return lane * w + t; }); });
        out[t] = sums[0] + sums[1] + sums[2] + sums[3];
    });
    CHECK_SAME(out, integers{168, 200, 232});

    CHECK_ERROR(kernel_error, "assigned inside", gangs.run([](auto gang, auto t, auto out) {
        auto count = orime::local(t, 0);
        gang.workers([&](auto, auto) { ++count; });
        out[t] = count;
    }));
    CHECK_ERROR(kernel_error, "a worker has its own each", gangs.run([](auto gang, auto t, auto out) {
        gang.workers([&](auto, auto) { gang.each([&](auto, auto) { out[t] = 0; }); });
    }));
}
