#include "tests/check/support.hpp"

using namespace core_test;

namespace {

struct pair_of_fields {
    double own;
    bool others;
};

constexpr auto shift = [](auto i, auto from, auto to, auto distance) { to[i] = from[i + distance]; };

} // namespace

ORIME_RECORD(pair_of_fields, own, others);

TEST_CASE("check finds two iterations that race, whichever comes first") {
    reals x(10);
    const auto inside = orime::range(1, 9);
    CHECK_FINDS("writes element 2 of array 2 in iteration 2, and iteration 1 reads it too",
                orime::loop(inside).on(checker()).with(x, x, 1).run(shift));
    CHECK_FINDS("reads element 1 of array 1 in iteration 2, and iteration 1 writes it too",
                orime::loop(inside).on(checker()).with(x, x, -1).run(shift));
    CHECK_FINDS("in iteration 3, and iteration 0 reads it too",
                orime::loop(5).on(checker()).with(std::span(x).subspan(3), std::span(x), 0).run(shift));
    CHECK_FINDS("writes element 0 of array 1 in iteration (0, 1), and iteration (0, 0) writes it too",
                orime::loop(2, 2).on(checker()).with(x).run([](auto i, auto, auto y) { y[i] = 1.0; }));
    CHECK_FINDS("nothing", orime::loop(inside).on(checker()).with(x, x, 0).run(shift));
    CHECK_FINDS("nothing", orime::loop(inside).on(checker()).sequential().with(x, x, -1).run(shift));
}

TEST_CASE("check remembers a reader although the writer has read the element since") {
    reals x(4);
    CHECK_FINDS("in iteration 3, and iteration 0 reads it too",
                orime::loop(4).on(checker()).with(x).run([](auto i, auto y) { y[i] = y[3] + 1.0; }));
}

TEST_CASE("atomics race with plain accesses, and not with each other") {
    integers x(2);
    const auto count = [](auto i, auto y, auto seen) {
        orime::atomic_add(y[0], 1);
        return y[seen] + i;
    };
    CHECK_FINDS("nothing", orime::loop(4).on(checker()).with(x, 1).sum(count));
    CHECK_FINDS("atomically updates element 0 of array 1 in iteration 1, and iteration 0 reads it too",
                orime::loop(4).on(checker()).with(x, 0).sum(count));
}

TEST_CASE("the fields of a record race apart") {
    orime::array<pair_of_fields, orime::aosoa<4>> p(9);
    CHECK_FINDS("nothing",
                orime::loop(8).on(checker()).with(p).run([](auto i, auto q) { q[i].own += q[i + 1].others; }));
    CHECK_FINDS("writes field 1 of element 1",
                orime::loop(8).on(checker()).with(p).run([](auto i, auto q) { q[i].others = q[i + 1].others; }));
}

TEST_CASE("a scan's kernel may read only its own element of the output") {
    integers x(6, 1);
    const auto read = [](auto i, auto y, auto distance) { return y[i + distance]; };
    CHECK_FINDS("nothing", orime::loop(5).on(checker()).with(x, 0).exclusive_scan(x, read));
    CHECK_FINDS("they race", orime::loop(5).on(checker()).with(x, 1).exclusive_scan(x, read));
}

TEST_CASE("check finds lanes, workers and gangs that race") {
    const auto exchange = [](auto gang, auto t, auto y, auto mistake) {
        auto tile = orime::shared<int, 2, 4>(gang);
        gang.each([&](auto w, auto lane) {
            tile(w, lane) = 1;
            orime::when(mistake == 1, [&] { tile(w, lane) += tile(w, 3 - lane); });
        });
        gang.workers([&](auto worker, auto w) {
            auto own = orime::per_lane(worker, 0);
            worker.each([&](auto lane) { own[lane] = tile(orime::select(mistake == 2, 1 - w, w), 3 - lane); });
            worker.each([&](auto lane) { tile(w, lane) = own[lane]; });
            orime::when(mistake == 3, [&] { y[t] = w; });
        });
        y[orime::select(mistake == 4, 0, t)] = tile(1, 1);
    };
    integers x(3);
    const auto run = [&](int mistake) { orime::loop(3).gangs(2, 4).on(checker()).with(x, mistake).run(exchange); };
    CHECK_FINDS("nothing", run(0));
    CHECK_FINDS("writes element 2 of shared array 1 in lane (0, 2) of gang 0, and lane (0, 1) of gang 0 reads", run(1));
    CHECK_FINDS("in lane (1, 0) of gang 0, and lane (0, 3) of gang 0 writes", run(2));
    CHECK_FINDS("in worker 1 of gang 0, and worker 0 of gang 0 writes", run(3));
    CHECK_FINDS("writes element 0 of array 1 in gang 1, and gang 0 writes", run(4));
}
