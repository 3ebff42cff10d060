// The host's thread pool, which the reader, the set-up and the transfers share.
#include "core/support/thread_pool.hpp"
#include "tests/child_process.hpp"

#include <doctest/doctest.h>

#include <atomic>
#include <cfenv>
#include <stdexcept>
#include <string>
#include <thread>

namespace {

using orime::detail::run_tasks;

/// Each task waits for all others, so that each is sure to have a thread of its own.
void run_on_four_threads(const std::function<void(std::size_t)>& work) {
    std::atomic<int> started = 0;
    run_tasks(4, 4, [&](std::size_t task, std::size_t) {
        for (++started; started < 4;) std::this_thread::yield();
        work(task);
    });
}

} // namespace

TEST_SUITE("files") {
    TEST_CASE("tasks of the thread pool can use the pool at the same time") {
        std::atomic<std::size_t> sum = 0;
        run_on_four_threads([&](std::size_t) {
            for (int round = 0; round < 50; ++round) run_tasks(10, 3, [&](std::size_t k, std::size_t) { sum += k; });
        });
        CHECK(sum.load() == 4 * 50 * 45);
    }

    TEST_CASE("the thread pool throws the exception of the earliest task") {
        const auto fail = [](std::size_t task) {
            if (task > 0) throw std::runtime_error(std::to_string(task));
        };
        CHECK_THROWS_WITH(run_on_four_threads(fail), "1");
    }

    TEST_CASE("the pool's threads round as their caller does") {
        for (const int mode : {FE_UPWARD, FE_TONEAREST}) {
            std::atomic<int> alike = 0;
            std::fesetround(mode);
            run_on_four_threads([&](std::size_t) { alike += std::fegetround() == mode ? 1 : 0; });
            CHECK(alike.load() == 4);
        }
    }
}

TEST_SUITE("fork") {
    TEST_CASE("a child of fork has a thread pool of its own") {
        const auto use_pool = [] {
            run_on_four_threads([](std::size_t) {});
            return 0;
        };
        use_pool();
        CHECK(process_test::in_child(use_pool) == 0);
    }
}
