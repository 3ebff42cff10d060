// The user's own memory as an argument outside any region: what each loop copies in and out.
#include "support.hpp"

#include <array>

using namespace core_test;

TEST_CASE("any contiguous range can be an argument") {
    double plain[] = {1, 2};
    std::array<double, 2> fixed = {3, 4};
    reals vector = {5, 6, 7, 8};
    orime::loop(2).with(plain, fixed).run(copy_element);
    orime::loop(2).with(fixed, std::span(vector).subspan(1, 2)).run(copy_element);
    CHECK_SAME(vector, {5, 1, 2, 8});
}

TEST_CASE("a loop copies in what it uses, and copies out only what it writes") {
    reals x(100, 1.0);
    reals y(200);
    reals unused(400);
    traffic meter;
    orime::loop(10).with(x, y, unused).run([](auto i, auto from, auto to, auto sized) {
        to[i] = from[i] + orime::cast<double>(sized.size());
    });
    CHECK(meter.moved() == traffic::unless_shared(800 + 1600, 1600));
    CHECK(y[9] == 401.0);
    const auto sum = total(x);
    CHECK(meter.moved() == traffic::unless_shared(800, 0));
    x.assign(100, 2.0); // The loop has finished with it.
    CHECK(sum.get() == 100.0);
}

TEST_CASE("a store to part of a range keeps the rest, and the next loop sees the host's changes") {
    reals a = counting<double>(10);
    orime::loop(orime::range(3, 6)).with(a).run([](auto i, auto x) { x[i] = -1; });
    CHECK_SAME(a, {0, 1, 2, -1, -1, -1, 6, 7, 8, 9});
    a[0] = 50;
    CHECK(total(a).get() == 80.0);
}

TEST_CASE("ranges that overlap on the host overlap in the kernel, and move once") {
    // Each iteration owns three elements, and reaches them through three shifted views.
    constexpr auto kernel = [](auto i, auto a, auto b, auto c) {
        a[3 * i + 2] = 1;
        b[3 * i + 1] += 10;
        c[3 * i] += 100;
        b[3 * i] = a[3 * i + 2];
    };
    integers x = counting(300);
    integers expected = x;
    for (size_t i = 0; i < 100; ++i) kernel(i, expected.data(), expected.data() + 1, expected.data() + 2);
    const std::span all(x);
    traffic meter;
    orime::loop(100).with(all, all.subspan(1), all.subspan(2)).run(kernel);
    CHECK_SAME(x, expected);
    CHECK(meter.moved() == traffic::unless_shared(2400, 2400));
}

TEST_CASE("neighbouring parts of one vector are separate arguments") {
    reals x = counting<double>(6);
    orime::loop(3).with(std::span(x).last(3), std::span(x).first(3)).run(copy_element);
    CHECK_SAME(x, {3, 4, 5, 3, 4, 5});
}

TEST_CASE("narrow elements work at any address") {
    for (size_t offset = 0; offset < 9; ++offset) {
        std::vector<std::uint8_t> x = counting<std::uint8_t>(24);
        std::vector<std::uint8_t> expected = x;
        for (size_t i = 0; i < 11; ++i) expected[offset + i] = static_cast<std::uint8_t>(offset + i + 100);
        orime::loop(11).with(std::span(x).subspan(offset, 11), std::uint8_t{100}).run(add_number);
        CHECK_SAME(x, expected);
    }
}

TEST_CASE("memory that a kernel only reads is never written") {
    // Constants are in pages that cannot be written, even with the values that they hold.
    static constexpr double constants[] = {1, 2, 3};
    const std::span writable(const_cast<double*>(constants), 3);
    reals y(3);
    orime::loop(3).with(writable, y).run(copy_element);
    CHECK_SAME(y, {1, 2, 3});
}
