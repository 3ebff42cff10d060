// Queues and pinned memory. The first loop on a queue is slow, so that a missing order shows.
#include "support.hpp"

#include <thread>

using namespace core_test;

namespace {

using pinned_reals = std::vector<double, orime::pinned_allocator<double>>;

/// x += 1, which for the first element takes many steps.
template <class Doubles>
void add_slowly(Doubles&& x, const orime::queue& queue) {
    orime::loop(x.size()).on(queue).with(x).run([](auto i, auto x) {
        const auto steps = orime::select(i == 0, 8192, 1);
        for ([[maybe_unused]] auto step : orime::range(0, steps)) x[i] += 1.0 / steps;
    });
}

template <class Doubles>
void add_on(const orime::queue& queue, Doubles&& x, double amount) {
    orime::loop(x.size()).on(queue).with(x, amount).run(add_number);
}

} // namespace

TEST_CASE("arrays and scalars order themselves across queues") {
    const orime::queue first;
    const orime::queue second;
    orime::array<double> a(300);
    orime::array<double> b(300);
    orime::scalar<double> sums;
    for (int round = 0; round < 3; ++round) {
        add_slowly(a, first);
        orime::loop(300).on(second).with(a, b).run(copy_element);
        add(a, 10.0);
        sums += orime::loop(300).on(first).with(b).sum(element) + orime::loop(300).on(second).with(a).sum(element);
    }
    CHECK_SAME(b.to_vector(), reals(300, 23.0));
    CHECK(sums.get() == 300 * (1 + 12 + 23 + 11 + 22 + 33));
}

TEST_CASE("loops on pinned memory take turns on several queues") {
    pinned_reals x(1200, 1.0);
    const std::array<orime::queue, 3> queues;
    traffic bytes;
    for (size_t piece = 0; piece < 12; ++piece) {
        const auto part = std::span(x).subspan(100 * piece, 100);
        add_slowly(part, queues[piece % 3]);
        add_on(queues[piece % 3], part, double(piece));
    }
    orime::wait();
    CHECK(bytes.moved() == traffic::unless_shared(2 * 9600, 2 * 9600));
    for (size_t piece = 0; piece < 12; ++piece) CHECK(x[100 * piece] + x[100 * piece + 99] == 2 * double(2 + piece));
}

TEST_CASE("queues work on parts of one region, which ends after them all") {
    pinned_reals x(400, 1.0);
    const orime::queue first;
    const orime::queue second;
    const auto front = std::span(x).first(200);
    const auto back = std::span(x).last(200);
    {
        const orime::data_region region(orime::copyout(x));
        orime::update_device(front, first);
        add_slowly(front, first);
        add_slowly(back, second);
        add_on(second, x, 10.0); // It overlaps what the first queue writes, and so follows that.
    }
    CHECK(x.front() == 12);
    CHECK(x.back() == 12);

    orime::enter_data(first, orime::copyin(x));
    add_slowly(x, second);
    orime::exit_data(first, orime::copyout(x));
    first.wait();
    CHECK(x.back() == 13);
}

TEST_CASE("memory that is not pinned is complete when a loop on a queue returns") {
    reals x(100);
    add_slowly(x, orime::queue());
    CHECK_SAME(x, reals(100, 1.0));
}

TEST_CASE("a graph runs on its queue, or on several") {
    const orime::queue first;
    const orime::queue second;
    orime::array<double> x(100);
    orime::scalar<bool> done = false;
    for (const orime::queue& other : {first, second}) {
        const orime::graph pass = orime::record([&] {
            add_slowly(x, first);
            done = orime::loop(100).on(other).with(x).sum(element) >= 300.0;
        });
        CHECK(pass.run_until(done, 10).iterations == 3);
        add(x, -3.0);
        done = false;
    }
    CHECK_ERROR(input_error, "inside orime::record", orime::record([&] { first.wait(); }));
}

TEST_CASE("each host thread has a queue") {
    std::array<double, 3> totals{};
    {
        std::vector<std::jthread> threads;
        threads.reserve(totals.size());
        for (double& result : totals) {
            threads.emplace_back([&result] {
                const orime::queue own;
                orime::array<double> x(500);
                for (int round = 0; round < 20; ++round) add_on(own, x, 1.0), own.wait();
                result = orime::loop(500).on(own).with(x).sum(element).get();
            });
        }
    }
    for (const double result : totals) CHECK(result == 10'000);
}

TEST_CASE("an array moves between the queues of different devices") {
    orime::array<double> x(100);
    double expected = 0;
    const orime::queue own;
    for (const orime::device& device : {orime::device(), orime::devices().back()}) {
        const orime::queue other(device);
        add_slowly(x, own);
        other.wait_for(own);
        add_on(other, x, 2.0);
        expected += 3;
    }
    CHECK_SAME(x.to_vector(), reals(100, expected));
}
