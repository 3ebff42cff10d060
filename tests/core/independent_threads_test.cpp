// Threads wait for each other only where they use the same data. No test here measures time: one thread is held up
// inside a call to its backend until the other has finished, and a deadline turns a deadlock into a failure.
#include "faulty_backend.hpp"
#include "support.hpp"

#include <future>

namespace independent_threads_test {

using namespace core_test;

/// Runs `slow` on a thread that stops in the first `operation` of its backend, and gives whether `quick` ends
/// meanwhile.
bool ends_meanwhile(faulty_backend& backend, std::string_view operation, const std::function<void()>& slow,
                    const std::function<void()>& quick, std::chrono::milliseconds patience = std::chrono::minutes(2)) {
    static thread_local bool is_slow = false;
    std::promise<void> has_stopped;
    std::promise<void> may_go_on;
    backend.before_each_call = [&](std::string_view next) {
        if (next != operation || !std::exchange(is_slow, false)) return;
        has_stopped.set_value();
        may_go_on.get_future().wait();
    };
    std::future<void> first = std::async(std::launch::async, [&] {
        is_slow = true;
        slow();
        if (is_slow) has_stopped.set_value(); // This backend does not need the operation.
    });
    has_stopped.get_future().wait();
    std::future<void> second = std::async(std::launch::async, quick);
    const bool has_ended = second.wait_for(patience) == std::future_status::ready;
    may_go_on.set_value();
    first.get();
    second.get();
    backend.before_each_call = nullptr;
    return has_ended;
}

constexpr size_t count = 100;

/// Uses a region, an array, a graph and a reduction, and leaves 3 + shared[i] in own[i].
void work_on(const orime::queue& queue, const orime::array<double>& shared, reals& own) {
    const auto all = orime::loop(count).on(queue);
    orime::array<double> copy(count);
    all.with(shared, copy).run(copy_element);
    orime::record([&] { all.with(copy, 1.0).run(add_number); }).run_until(false, 3);
    const orime::data_region region(queue, orime::copy(own));
    all.with(copy, own).run(copy_element);
    CHECK(all.with(own).sum(element).get() == 5.0 * count);
    queue.wait();
}

TEST_SUITE("threads") {
    TEST_CASE("a thread that is held up in any call leaves other queues and devices free") {
        for (const std::string_view operation : {"build", "allocate", "upload", "launch", "download", "wait"}) {
            CAPTURE(operation);
            const faulty_device faulty = new_faulty_device();
            const orime::queue slow_queue(faulty.first), same_device(faulty.first), other_device;
            const orime::array<double> for_slow(reals(count, 2.0)), for_quick(reals(count, 2.0));
            reals a(count), b(count), c(count);
            CHECK(ends_meanwhile(
                *faulty.second, operation, [&] { work_on(slow_queue, for_slow, a); },
                [&] {
                    work_on(same_device, for_quick, b);
                    work_on(other_device, for_quick, c);
                }));
            for (const reals& result : {a, b, c}) CHECK_SAME(result, reals(count, 5.0));
        }
    }

    TEST_CASE("a thread may read an array that another thread's running loop reads") {
        const faulty_device faulty = new_faulty_device();
        const orime::queue slow_queue(faulty.first), quick_queue(faulty.first);
        const orime::array<double> shared(reals(count, 2.0));
        reals a(count), b(count);
        CHECK(ends_meanwhile(
            *faulty.second, "launch", [&] { work_on(slow_queue, shared, a); },
            [&] { work_on(quick_queue, shared, b); }));
        CHECK_SAME(a, reals(count, 5.0));
        CHECK_SAME(b, reals(count, 5.0));
    }

    TEST_CASE("a thread that writes an array waits for another thread's loop on it") {
        const faulty_device faulty = new_faulty_device();
        const orime::queue slow_queue(faulty.first), quick_queue(faulty.first);
        orime::array<double> x(reals(count, 2.0)), seen(count);
        CHECK_FALSE(ends_meanwhile(
            *faulty.second, "launch", [&] { orime::loop(count).on(slow_queue).with(x, seen).run(copy_element); },
            [&] { orime::loop(count).on(quick_queue).with(x, 1.0).run(add_number); }, std::chrono::milliseconds(50)));
        CHECK_SAME(seen.to_vector(), reals(count, 2.0));
        CHECK_SAME(x.to_vector(), reals(count, 3.0));
    }

    TEST_CASE("threads on their own queues lose no update of one array, or of one region") {
        constexpr int threads = 4, rounds = 50;
        orime::array<double> x(count);
        const orime::array<double> ones(reals(count, 1.0));
        reals y(count), parts(threads * count);
        {
            const orime::data_region region(orime::copy(y), orime::copy(parts));
            std::vector<std::future<void>> running;
            running.reserve(threads);
            for (size_t k = 0; k < threads; ++k) {
                running.push_back(std::async(std::launch::async, [&, k] {
                    const orime::queue queue;
                    // One of them works on the host, so the data keeps moving.
                    const auto all = orime::loop(count).on(queue).offload_if(k > 0);
                    const std::span own = std::span(parts).subspan(k * count, count);
                    for (int round = 0; round < rounds; ++round) {
                        all.with(x, 1.0).run(add_number);
                        all.with(y, 1.0).run(add_number);
                        all.with(own, 1.0).run(add_number);
                        CHECK(all.with(ones).sum(element).get() == count);
                    }
                }));
            }
            for (std::future<void>& thread : running) thread.get();
        }
        CHECK_SAME(x.to_vector(), reals(count, threads * rounds));
        CHECK_SAME(y, reals(count, threads * rounds));
        CHECK_SAME(parts, reals(threads * count, rounds));
    }

    TEST_CASE("a thread may swap the vectors of its region while another launches loops") {
        std::atomic<bool> has_ended = false;
        auto other = std::async(std::launch::async, [&] {
            for (reals unrelated(count); !has_ended; std::this_thread::yield()) add(unrelated, 1.0);
        });
        reals a(count), b(count);
        {
            const orime::data_region region(orime::copy(a), orime::copy(b));
            for (int round = 0; round < 200; ++round) {
                add(a, 1.0);
                std::swap(a, b);
            }
        }
        has_ended = true;
        other.get();
        CHECK_SAME(a, reals(count, 100.0));
        CHECK_SAME(b, reals(count, 100.0));
    }
}

} // namespace independent_threads_test
