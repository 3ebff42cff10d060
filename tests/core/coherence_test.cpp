// Memory in a region has the values that serial code would give it, whoever writes it and whoever ends last.
#include "support.hpp"

#include <optional>

using namespace core_test;

namespace coherence_test {

struct cell {
    double value;
    int owner;
};
ORIME_RECORD(cell, value, owner);

constexpr auto set_number = [](auto i, auto x, auto value) { x[i] = value; };
constexpr auto set_point = [](auto i, auto j, auto m, auto value) { m(i, j) = value; };

void set(std::span<double> x, double value) { orime::loop(x.size()).with(x, value).run(set_number); }
void add_on_host(std::span<double> x, double amount) {
    orime::loop(x.size()).offload_if(false).with(x, amount).run(add_number);
}

/// Another device than the default, with memory of its own.
orime::device other_device() { return orime::device(orime::device().name().starts_with("check") ? "openmp" : "check"); }

TEST_CASE("loops on the host, on another device and in regions take turns as serial code does") {
    const on_purpose mistakes("lost");
    random_numbers random(151);
    for (int round = 0; round < 12; ++round) {
        CAPTURE(round);
        reals x = counting<double>(40);
        reals expected = x;
        orime::data_region first(round % 2 == 0 ? orime::copy(x) : orime::copyout(x));
        std::optional<orime::data_region> second;
        if (round % 3 == 0) second.emplace(other_device(), orime::copyin(x));
        for (int turn = 0; turn < 20; ++turn) {
            const auto start = static_cast<size_t>(random.between(0, 39));
            const auto count = static_cast<size_t>(random.between(1, 40 - static_cast<int64_t>(start)));
            const std::span part = std::span(x).subspan(start, count);
            const std::span model = std::span(expected).subspan(start, count);
            const int64_t action = random.between(0, 4);
            if (action == 0) add(part, turn);
            if (action == 1) add(part, turn, other_device());
            if (action == 2) add_on_host(part, turn);
            if (action == 3) set(part, turn);
            if (action == 4) CHECK(total(part).get() == std::accumulate(model.begin(), model.end(), 0.0));
            for (double& value : model) value = action < 3 ? value + turn : action == 3 ? turn : value;
        }
        first.close();
        CHECK_SAME(x, expected);
    }
}

TEST_CASE("a graph finds what a loop on the host has written, and leaves its own result") {
    reals x(4, 1.0);
    orime::data_region region(orime::copy(x));
    const orime::graph step = orime::record([&] { add(x, 1.0); });
    step.run();
    add_on_host(x, 10.0);
    step.run();
    region.close();
    CHECK_SAME(x, reals(4, 13.0));
}

TEST_CASE("copyout keeps what no loop wrote, and copies in only what is not overwritten") {
    reals y(8, 5.0);
    traffic meter;
    {
        const orime::data_region region(orime::copyout(y));
        orime::loop(orime::range(1, 7)).with(y, 0.0).run(set_number);
    }
    CHECK_SAME(y, {5, 0, 0, 0, 0, 0, 0, 5});
    CHECK(meter.moved() == "0 in, 48 out");
    {
        const orime::data_region region(orime::copyout(y));
        orime::loop(orime::range(7, -1, -2)).with(y, 1.0).run(set_number);
    }
    CHECK_SAME(y, {5, 1, 0, 1, 0, 1, 0, 1});
    CHECK(meter.moved() == "64 in, 64 out");
    {
        const orime::data_region untouched(orime::copyout(y));
    }
    CHECK(meter.moved() == "0 in, 0 out");

    reals grid(12, 5.0);
    const auto fill = [&](auto rows, auto columns, double value) {
        const orime::data_region region(orime::copyout(grid));
        orime::loop(rows, columns).with(orime::shaped(grid, 3, 4), value).run(set_point);
    };
    fill(orime::range(0, 3), orime::range(0, 4), 2.0);
    CHECK(meter.moved() == "0 in, 96 out");
    fill(orime::range(1, 3), orime::range(1, 3), 0.0);
    CHECK_SAME(grid, {2, 2, 2, 2, 2, 0, 0, 2, 2, 0, 0, 2});
}

TEST_CASE("copyout keeps the fields that no loop wrote, and an exit_data what follows create") {
    std::vector<cell> cells(5, {1.0, 7});
    {
        const orime::data_region region(orime::copyout(cells));
        orime::loop(5).with(cells).run([](auto i, auto c) { c[i].value = 2.0; });
    }
    CHECK((cells[4].value == 2.0 && cells[4].owner == 7));

    reals y(4, 5.0);
    orime::enter_data(orime::create(y));
    orime::loop(orime::range(0, 4, 2)).with(y, 0.0).run(set_number);
    orime::exit_data(orime::copyout(y));
    CHECK_SAME(y, {0, 5, 0, 5});
}

TEST_CASE("a run_until of no passes overwrites nothing") {
    reals y(4, 5.0);
    orime::data_region region(orime::copyout(y));
    CHECK(orime::record([&] { set(y, 1.0); }).run_until(true, 10).iterations == 0);
    region.close();
    CHECK_SAME(y, reals(4, 5.0));
}

TEST_CASE("a copy out is made whichever holder ends last") {
    reals x(4, 1.0);
    {
        const orime::data_region outer(orime::copyin(x));
        const orime::data_region inner(orime::copy(x));
        add(x, 1.0);
    }
    CHECK_SAME(x, reals(4, 2.0));

    orime::enter_data(orime::create(x));
    {
        const orime::data_region region(orime::copy(x));
        add(x, 1.0);
    }
    orime::exit_data(orime::release(x));
    CHECK_SAME(x, reals(4, 3.0));
}

TEST_CASE("the end of a region keeps what the host has changed") {
    reals x(8, 1.0);
    {
        const orime::data_region region(orime::copy(x));
        x[1] = 4; // The loop comes later.
        set(std::span(x).subspan(1, 6), 2.0);
        x[0] = x[2] = 9;
    }
    CHECK_SAME(x, {9, 2, 9, 2, 2, 2, 2, 1});
}

TEST_CASE("a change on the host that a loop has missed is refused, and both values are still there") {
    const on_purpose mistakes("stale");
    for (const bool host_wins : {false, true}) {
        reals x(4, 1.0);
        orime::data_region region(orime::copy(x).named("x"));
        x[2] = 9;
        add(x, 1.0);
        CHECK_ERROR(input_error, "at or near element 2", region.close());
        CHECK_SAME(x, {2, 2, 9, 2});
        host_wins ? orime::update_device(x) : orime::update_host(x);
        region.close();
        CHECK_SAME(x, {2, 2, host_wins ? 9.0 : 2.0, 2});
    }
}

TEST_CASE("a destructor leaves its refusal to the next loop") {
    const on_purpose mistakes("stale");
    reals x(4, 1.0);
    {
        const orime::data_region region(orime::copy(x));
        x[2] = 9;
        add(x, 1.0);
    }
    CHECK_ERROR(input_error, "both the host and loops", add(x, 1.0));
    add(x, 1.0);
    CHECK_SAME(x, {3, 3, 10, 3});
}

TEST_CASE("large memory, of which only checksums are kept, is guarded too" * doctest::test_suite("huge")) {
    constexpr size_t count = 1'300'003;
    constexpr size_t middle = count / 2;
    std::vector<cell> cells(count, {1.0, 7});
    const auto add_one = [&](size_t items) {
        orime::loop(items).with(cells).run([](auto i, auto c) { c[i].value += 1.0; });
    };
    const auto sum = [&] {
        return std::accumulate(cells.begin(), cells.end(), 0.0, [](double s, cell c) { return s + c.value + c.owner; });
    };
    {
        const orime::data_region region(orime::copy(cells));
        add_one(middle);
        cells[1000].owner = 0;           // Another field,
        cells[middle + 1000].value = 11; // and an element that the loop has not reached.
    }
    CHECK(sum() == 8.0 * count + middle - 7 + 10);

    orime::data_region region(orime::copy(cells));
    add_one(count);
    cells[middle].value = -1;
    CHECK_ERROR(input_error, "both the host and loops", region.close());
    CHECK(cells[middle].value == -1);
    orime::update_host(cells);
    region.close();
    CHECK(sum() == 9.0 * count + middle - 7 + 10);
}

TEST_CASE_TEMPLATE("a large copy out passes over what the host has changed" * doctest::test_suite("huge"), Numbers,
                   reals, std::vector<double, orime::pinned_allocator<double>>) {
    constexpr size_t count = 5'000'003;
    Numbers x(count, 1.0);
    {
        const orime::data_region region(orime::copy(x));
        orime::loop(orime::range(1, count / 2)).with(x, 1.0).run(add_number);
        x[0] = x[count - 1] = x[count / 2 + 300'000] = 5;
    }
    reals expected(count, 1.0);
    std::fill(expected.begin() + 1, expected.begin() + count / 2, 2.0);
    expected[0] = expected[count - 1] = expected[count / 2 + 300'000] = 5;
    CHECK_SAME(reals(x.begin(), x.end()), expected);
}

using pinned_reals = std::vector<double, orime::pinned_allocator<double>>;

TEST_CASE("a region on a queue passes over what the host has changed in pinned memory") {
    constexpr size_t count = 3000;
    const orime::queue queue;
    const auto inner = orime::loop(orime::range(1, count - 1)).on(queue);
    pinned_reals x(count, 1.0);
    reals expected(count, 2.0);
    orime::data_region region(queue, orime::copy(x));
    inner.with(x, 1.0).run(add_number);
    SUBCASE("after the upload") {}
    SUBCASE("after a download") {
        orime::update_host(x, queue);
        inner.with(x, 1.0).run(add_number);
        expected.assign(count, 3.0);
    }
    queue.wait();
    x.front() = expected.front() = 5;
    x.back() = expected.back() = 7;
    region.close();
    queue.wait();
    CHECK_SAME(reals(x.begin(), x.end()), expected);
}

TEST_CASE("a download that is still in flight is not taken for the host's change") {
    constexpr size_t count = 300'000;
    const orime::queue queue;
    pinned_reals x(count, 1.0);
    for (int step = 0; step < 3; ++step) {
        const orime::data_region region(queue, orime::copy(x));
        orime::loop(count).on(queue).with(x, 1.0).run(add_number);
        orime::update_host(std::span(x).first(1001), queue);
        orime::loop(count).on(queue).with(x, 1.0).run(add_number);
    }
    queue.wait();
    CHECK_SAME(reals(x.begin(), x.end()), reals(count, 7.0));
}

} // namespace coherence_test
