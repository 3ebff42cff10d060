// Arrays own their memory, and move it only when they must.
#include "support.hpp"

using namespace core_test;

TEST_CASE("a new array is zeroed, even in memory that another has used") {
    for (const size_t count : {1U, 1000U, 300'000U}) {
        add(orime::array<double>(count), 7.0);
        orime::array<double> on_device(count);
        CHECK(total(on_device).get() == 0.0);
        CHECK_SAME(orime::array<double>(count).to_vector(), reals(count));
    }
}

TEST_CASE("an array copies the memory that it is made from") {
    reals x = {1, 2, 3, 4, 5, 6};
    const orime::array flat(x);
    const orime::array<double, orime::automatic, 2> grid(orime::shaped(x, 2, 3));
    x[0] = 9;
    CHECK_SAME(flat.to_vector(), {1, 2, 3, 4, 5, 6});
    CHECK_SAME(grid.to_vector(), flat.to_vector());
    CHECK_SAME((integers{grid.size(), grid.extent(0), grid.extent(1), flat.size()}), {6, 2, 3, 6});
}

TEST_CASE("the host and the device see each other's changes to part of an array") {
    orime::array<double> a(counting<double>(10));
    orime::loop(orime::range(3, 6)).with(a).run([](auto i, auto x) { x[i] = -1; });
    CHECK_SAME(a.to_vector(), {0, 1, 2, -1, -1, -1, 6, 7, 8, 9});
    a.write()[0] = 50;
    CHECK(total(a).get() == 80.0);
    add(a, 1.0);
    a.write()[9] = 0; // It must first bring back the rest.
    CHECK(total(a).get() == 80.0);
}

TEST_CASE("an array moves only when the other side is stale") {
    orime::array<double> a(100);
    orime::array<double> b(100);
    traffic meter;
    add(a, 1.0);
    add(a, 1.0);
    CHECK(meter.moved() == "0 in, 0 out");
    CHECK(a.read()[99] == 2.0);
    CHECK(a.read()[0] == 2.0);
    CHECK(meter.moved() == traffic::unless_shared(0, 800));
    orime::loop(100).with(a, b).run(copy_element);
    CHECK(a.read()[0] == 2.0); // The loop only read it.
    CHECK(meter.moved() == "0 in, 0 out");
    a.write()[0] = 5.0;
    add(a, 1.0);
    add(a, 1.0);
    b = a;
    swap(a, b);
    CHECK(meter.moved() == traffic::unless_shared(800, 0));
    CHECK(a.read()[0] == 7.0);
}

TEST_CASE("copies of an array are independent, whichever side was current") {
    orime::array<double> a(reals{1, 2, 3});
    const orime::array<double> from_host = a;
    add(a, 10.0);
    const orime::array<double> from_device = a;
    orime::array<double> resized(7);
    resized = a;
    add(a, 10.0);
    const auto& same = a;
    a = same;
    CHECK_SAME(from_host.to_vector(), {1, 2, 3});
    CHECK_SAME(from_device.to_vector(), {11, 12, 13});
    CHECK_SAME(resized.to_vector(), {11, 12, 13});
    CHECK_SAME(a.to_vector(), {21, 22, 23});
    resized = orime::array<double>();
    CHECK(resized.read().empty());
}

TEST_CASE("an array whose bytes are no multiple of eight copies whole") {
    orime::array<char> a(std::string("thirteen byte"));
    orime::loop(13).with(a).run([](auto i, auto x) { x[i] = orime::cast<char>(x[i] ^ 32); });
    const orime::array<char> b = a;
    CHECK(std::string(b.read().data(), 13) == std::string("THIRTEEN\0BYTE", 13));
}

TEST_CASE("moving and swapping arrays carries their contents and shapes") {
    orime::array<double> a(reals{1, 2});
    orime::array<double> b(reals{3, 4});
    orime::array<double> c(reals{5});
    add(a, 0.5);
    orime::swap(a, b);
    orime::swap(a, a);
    CHECK_SAME(a.to_vector(), {3, 4});
    orime::swap(b, c);
    std::swap(a, b);
    const orime::array<double> moved = std::move(c);
    CHECK_SAME(a.to_vector(), {5});
    CHECK_SAME(b.to_vector(), {3, 4});
    CHECK_SAME(moved.to_vector(), {1.5, 2.5});
}

TEST_CASE("an array may be destroyed while loops on it are in flight") {
    orime::array<double> sum(50'000);
    for (int round = 0; round < 20; ++round) {
        orime::array<double> scratch(50'000);
        add(scratch, round);
        orime::loop(50'000).with(scratch, sum).run([](auto i, auto x, auto y) { y[i] += x[i]; });
    }
    CHECK_SAME(sum.to_vector(), reals(50'000, 190.0));
}

TEST_CASE("impossible shapes are errors") {
    using grid = orime::array<double, orime::automatic, 2>;
    reals x(6);
    CHECK_ERROR(input_error, "negative", orime::array<double>(-1));
    CHECK_ERROR(input_error, "negative", grid(orime::shape(-2, -3)));
    CHECK_ERROR(input_error, "2^63", grid(orime::shape(int64_t{1} << 32, int64_t{1} << 32)));
    CHECK_ERROR(input_error, "2 x 4", orime::shaped(x, 2, 4));
    CHECK_ERROR(input_error, "negative", orime::shaped(x, -2, -3));
    CHECK(grid(orime::shape(INT64_MAX, 0)).size() == 0);
}

// Not slow, but compute-sanitizer would count the failed allocation as an error.
TEST_SUITE("huge") {
    TEST_CASE("an array too large for the device is an error, and the next loop works") {
        orime::array<double> vast(int64_t{1} << 56);
        CHECK_THROWS_AS(orime::loop(1).with(vast, 1.0).run(add_number), orime::device_error);
        CHECK(total(reals{1, 2}).get() == 3.0);
    }
}
