// Atomics on each type, in global and in shared memory.
#include "support.hpp"

using namespace core_test;

namespace atomic_test {

struct cell {
    float mass;
    int visits;
};
ORIME_RECORD(cell, mass, visits);

/// Whole numbers, which add up exactly in any order. Those of 64 bits need more than 32.
template <class T>
std::vector<T> whole_numbers(size_t count) {
    random_numbers random(6);
    std::vector<T> values(count);
    for (T& value : values)
        value = static_cast<T>(random.between(-999, 999) * (sizeof(T) == 8 ? 0x1000'0001 * 16L + 1 : 1));
    return values;
}

constexpr int operations = 7;

constexpr auto apply_all = [](auto& cells, auto value) {
    orime::atomic_add(cells[0], value);
    orime::atomic_sub(cells[1], value);
    orime::atomic_min(cells[2], value);
    orime::atomic_max(cells[3], value);
    if constexpr (std::integral<orime::value_t<decltype(value)>>) {
        orime::atomic_and(cells[4], value | 0x55);
        orime::atomic_or(cells[5], value & 0x55);
        orime::atomic_xor(cells[6], value);
    }
};

template <class T>
std::vector<T> serially(std::vector<T> cells, std::span<const T> values) {
    for (const T value : values) {
        cells[0] += value;
        cells[1] -= value;
        cells[2] = std::min(cells[2], value);
        cells[3] = std::max(cells[3], value);
        if constexpr (std::integral<T>) cells[4] &= value | 0x55, cells[5] |= value & 0x55, cells[6] ^= value;
    }
    return cells;
}

TEST_CASE_TEMPLATE("atomics give what a serial loop gives", T, int, unsigned, int64_t, uint64_t, float, double) {
    constexpr size_t gangs = 9;
    constexpr size_t lanes = 64;
    const std::vector<T> values = whole_numbers<T>(gangs * lanes);
    const std::vector<T> start{1, 2, 50, 4, 127, 0, 7};
    std::vector<T> global = start;
    std::vector<T> shared(gangs * operations);
    orime::loop(gangs)
        .gangs(lanes)
        .with(values, start, global, shared)
        .run([](auto gang, auto t, auto values, auto start, auto global, auto out) {
            auto own = orime::shared<T, operations>(gang);
            for (int k = 0; k < operations; ++k) own[k] = start[k];
            gang.each([&](auto lane) {
                apply_all(global, values[t * gang.size() + lane]);
                apply_all(own, values[t * gang.size() + lane]);
            });
            for (int k = 0; k < operations; ++k) out[t * operations + k] = own[k];
        });
    CHECK_SAME(global, serially<T>(start, values));
    std::vector<T> expected;
    for (size_t t = 0; t < gangs; ++t)
        std::ranges::copy(serially(start, std::span(values).subspan(t * lanes, lanes)), std::back_inserter(expected));
    CHECK_SAME(shared, expected);
}

TEST_CASE_TEMPLATE("atomics that give a value hand out each one once", T, int, uint64_t, float, double) {
    constexpr size_t count = 700;
    std::vector<T> cells(3, T{0});
    std::vector<T> tickets(count);
    std::vector<T> swapped(count);
    const auto winners =
        orime::loop(count).with(cells, tickets, swapped).sum([](auto i, auto cells, auto tickets, auto swapped) {
            tickets[i] = orime::atomic_fetch_add(cells[0], 1);
            swapped[i] = orime::atomic_exchange(cells[1], i + 1);
            return orime::atomic_compare_exchange(cells[2], 0, i + 1) == T{0};
        });
    CHECK(winners.get() == 1);
    CHECK(cells[2] != T{0});
    swapped.push_back(cells[1]);
    tickets.push_back(cells[0]);
    std::ranges::sort(tickets);
    std::ranges::sort(swapped);
    CHECK_SAME(tickets, counting<T>(count + 1));
    CHECK_SAME(swapped, counting<T>(count + 1));
}

TEST_CASE("no update is lost when threads meet on the fields of records" * doctest::test_suite("huge")) {
    orime::array<cell, orime::soa> cells(3);
    orime::loop(300'000).with(cells).run([](auto i, auto cells) {
        orime::atomic_add(cells[i % 3].mass, 0.5);
        orime::atomic_add(cells[i % 3].visits, 1);
    });
    for (const cell& each : cells.read()) {
        CHECK(each.mass == 50'000);
        CHECK(each.visits == 100'000);
    }
}

TEST_CASE("an operand that the element cannot hold is compared as it is, and each atomic gives the old value") {
    std::vector<int> x(10, 5);
    std::vector<unsigned> u(2, 5);
    std::vector<float> f{5, 5};
    integers old(8);
    orime::loop(1).with(x, u, f, old, int64_t{1} << 32).run([](auto i, auto x, auto u, auto f, auto old, auto big) {
        orime::atomic_min(x[0], big + 1);
        orime::atomic_max(x[1], 9 - big);
        orime::atomic_max(u[0], i - 1);
        orime::atomic_min(u[0], f[1] * not_a_number);
        orime::atomic_min(x[0], f[1] * 1e30);
        old[0] = orime::atomic_compare_exchange(x[2], big + 5, 7);
        orime::atomic_compare_exchange(x[3], i + 5, 7);
        old[1] = orime::atomic_fetch_min(x[4], i + 2);
        old[2] = orime::atomic_fetch_max(u[1], 8);
        old[3] = orime::atomic_fetch_sub(x[5], 6);
        old[4] = orime::atomic_fetch_and(x[6], 6);
        old[5] = orime::atomic_fetch_or(x[7], 2);
        old[6] = orime::atomic_fetch_xor(x[8], 4);
        orime::atomic_max(x[9], big);
        old[7] = orime::cast<int>(orime::atomic_fetch_min(f[0], 2.5));
        orime::atomic_compare_exchange(f[1], 5 + 1e-12, 0);
    });
    CHECK_SAME(x, {5, 5, 5, 7, 2, -1, 4, 7, 1, INT32_MAX});
    CHECK_SAME(u, {5, 8});
    CHECK_SAME(f, {2.5F, 5});
    CHECK_SAME(old, integers(8, 5));
}

TEST_CASE("one NaN is the atomic minimum and maximum") {
    reals x = counting<double>(100);
    x[40] = not_a_number;
    reals extremes(2);
    orime::loop(100).with(x, extremes).run([](auto i, auto x, auto out) {
        orime::atomic_min(out[0], x[i]);
        orime::atomic_max(out[1], x[i]);
    });
    CHECK_SAME(extremes, reals(2, not_a_number));
}

TEST_CASE("an atomic on a variable is refused") {
    integers x(1);
    CHECK_ERROR(kernel_error, "not a variable", orime::loop(1).with(x).run([](auto i, auto x) {
        auto copy = x[i];
        orime::atomic_add(copy, 1);
    }));
}

} // namespace atomic_test
