// & joins conditions, and bits, but never a number and a condition.
#include "support.hpp"

using namespace core_test;

TEST_CASE("& of a number and a condition is refused, however the condition was made") {
    integers x(1, 2);
    const auto once = orime::loop(1).with(x);
    const char* const remedy = "(n != 0) & (c)";
    CHECK_ERROR(kernel_error, remedy, once.run([](auto i, auto x) { x[i] = x[i] & (i == 0); }));
    CHECK_ERROR(kernel_error, remedy, once.run([](auto i, auto x) { x[i] = ((i < 1) | (i > 5)) & (x[i] & 6); }));
    CHECK_ERROR(kernel_error, remedy, once.run([](auto i, auto x) { x[i] = (x[i] | (i > 5)) & (i == 0); }));
    CHECK_ERROR(kernel_error, remedy, once.run([](auto i, auto x) {
        auto going = orime::local(i, 1);
        for (auto k : orime::range(0, x[i])) {
            x[i] += going & (k >= 0);
            going = 2;
        }
    }));
    CHECK_SAME(x, {2});
}

TEST_CASE("& takes chains of conditions, flags of one bit, and conditions that are cast") {
    constexpr auto kernel = [](auto i) {
        auto all = orime::local(i, 1);
        for (auto k : orime::range(0, i)) all &= k != 4;
        const auto inside = (i > 1) & (i < 7) & (i != 3);
        const auto odd = ((i & 1) & inside) + (i % 2 & (i > 2));
        return ((i << 1 | (i > 5)) << 8) + 16 * (i & orime::cast<int>(i > 2)) + 4 * odd + 2 * inside + all;
    };
    integers x(9);
    orime::loop(9).with(x).run([](auto i, auto x) { x[i] = decltype(kernel){}(i); });
    integers expected;
    for (int64_t i = 0; i < 9; ++i) expected.push_back(kernel(i));
    CHECK_SAME(x, expected);
}
