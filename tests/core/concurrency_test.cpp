// Several host threads, and processes made by fork.
#include "support.hpp"
#include "tests/child_process.hpp"

#include <malloc.h>

#include <future>
#include <latch>

using namespace core_test;
using process_test::in_child;

namespace {

constexpr size_t length = 50'000; // Enough to start OpenMP's threads.

/// The results of work(k), from threads that start together.
template <class Work>
reals on_threads(int count, const Work& work) {
    std::latch start(count);
    std::vector<std::future<double>> running(static_cast<size_t>(count));
    for (int k = 0; auto& thread : running)
        thread = std::async(std::launch::async, [&, own = k++] {
            start.arrive_and_wait();
            return work(own);
        });
    reals results;
    results.reserve(running.size());
    for (auto& thread : running) results.push_back(thread.get());
    return results;
}

int64_t heap_bytes() {
    const struct mallinfo2 heap = ::mallinfo2();
    return static_cast<int64_t>(heap.uordblks + heap.hblkhd);
}

enum verdict { right, wrong, clear_error };

verdict add_and_sum(orime::array<double>& x, double expected) {
    try {
        add(x, 1.0);
        return total(x).get() == expected ? right : wrong;
    } catch (const orime::device_error& reason) {
        return std::string_view(reason.what()).find("fork") == std::string_view::npos ? wrong : clear_error;
    }
}

} // namespace

TEST_CASE("threads may launch a new kernel at once, and share what they read") {
    const orime::array<double> shared(reals(length, 1.0));
    const reals results = on_threads(4, [&](int k) {
        reals own(length);
        for (int round = 0; round < 5; ++round)
            orime::loop(length).with(shared, own, k).run([](auto i, auto x, auto y, auto a) { y[i] += a * x[i]; });
        return total(own).get() / length;
    });
    CHECK_SAME(results, {0, 5, 10, 15});
}

TEST_CASE("each thread has its own recording, and threads may hold one region's memory") {
    reals shared(8, 2.0);
    const reals results = on_threads(4, [&](int k) {
        const orime::data_region region(orime::copyin(shared));
        orime::array<double> own(8);
        for (int round = 0; round < 10; ++round) {
            orime::loop(8).with(shared, own).run(copy_element);
            orime::record([&] { std::this_thread::yield(), add(own, k); }).run_until(false, 3);
        }
        return total(own).get() / 8;
    });
    CHECK_SAME(results, {2, 5, 8, 11});
    CHECK_ERROR(input_error, "in no data region", orime::update_host(shared));
}

TEST_SUITE("huge") {
    TEST_CASE("a million launches from eight threads, on arrays that come and go, need no more memory than the first") {
        const auto launch = [](int rounds) {
            const reals mistakes = on_threads(8, [&](int k) {
                double wrong_sums = 0;
                for (int round = 0; round < rounds; ++round) {
                    const int size = 1 + (round + k) % 16;
                    orime::array<double> x(size);
                    for (int step = 0; step < 49; ++step) add(x, k);
                    wrong_sums += total(x).get() != 49 * k * size;
                }
                return wrong_sums;
            });
            CHECK_SAME(mistakes, reals(8));
        };
        launch(100);
        const orime::device_counters before = orime::device().counters();
        const int64_t heap_before = heap_bytes();
        launch(2500);
        CHECK(orime::device().counters().launches - before.launches >= 1'000'000);
        CHECK(orime::device().counters().bytes_in_use == before.bytes_in_use);
        CHECK(heap_bytes() - heap_before < 500'000); // Less than the smallest block for each array.
    }
}

TEST_SUITE("fork") {
    TEST_CASE("a child of fork gets the right answer or a clear error") {
        orime::array<double> x(length);
        REQUIRE(add_and_sum(x, length) == right);
        const verdict expected = runs_on_host() ? right : clear_error;
        CHECK(in_child([&] { return add_and_sum(x, 2 * length); }) == expected);
        CHECK(in_child([] {
                  orime::array<double> fresh(length);
                  return add_and_sum(fresh, length);
              }) == expected);
        CHECK(add_and_sum(x, 2 * length) == right);
    }

    TEST_CASE("a child of fork may drop what the parent made") {
        auto x = std::make_unique<orime::array<double>>(length);
        orime::graph graph = orime::record([&] { add(*x, 1.0); });
        graph.run();
        CHECK(in_child([&] {
                  graph = {};
                  x.reset();
                  orime::wait();
                  return right;
              }) == right);
        CHECK(total(*x).get() == length);
    }

    TEST_CASE("a fork while another thread runs loops does not hang the child") {
        std::atomic<bool> stop = false;
        auto busy = std::async(std::launch::async, [&] {
            for (orime::array<double> x(length); !stop; orime::wait(), std::this_thread::yield()) add(x, 1.0);
        });
        orime::array<double> x(length);
        CHECK(add_and_sum(x, length) == right);
        for (int round = 0; round < 5; ++round)
            CHECK(in_child([&] { return add_and_sum(x, 2 * length); }) == (runs_on_host() ? right : clear_error));
        stop = true;
        busy.get();
    }
}
