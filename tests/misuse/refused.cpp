// Code that must not compile. The first error in the lines after each "error:" comment must hold that text.
#include <orime/orime.hpp>

#include <algorithm>
#include <cmath>

void misuse(std::vector<double>& data, const std::vector<double>& constant, orime::scalar<bool>& done, double factor) {
    const auto each = orime::loop(data.size()).with(data);

    // error: std::span(pointer, count)
    static_cast<void>(orime::loop(1).with(factor, data.data()));
    std::vector<bool> flags(1);
    // error: std::vector<std::uint8_t>
    static_cast<void>(orime::loop(1).with(flags));
    // error: orime::when
    each.run([](auto i, auto x) {
        if (x[i] > 0) x[i] = 0;
    });
    // error: orime::when
    each.run([](auto i, auto x) {
        if (i) x[i] = 0;
    });
    // error: orime::repeat_while
    each.run([](auto i, auto x) {
        while (x[i] > 1) x[i] /= 2;
    });
    // error: orime::range
    each.run([](auto i, auto x) {
        for (int k = 0; k < i; ++k) x[i] += k;
    });
    // error: orime::select
    each.run([](auto i, auto x) { x[i] = x[i] > 0 ? 1.0 : 2.0; });
    // error: (a) & (b)
    each.run([](auto i, auto x) { x[i] = i > 0 && i < 5; });
    // error: (a) & (b)
    each.run([](auto i, auto x) { x[i] = true && i < 5; });
    // error: (a) | (b)
    each.run([](auto i, auto x) { x[i] = i < 1 || i > 5; });
    // error: declare it with auto
    each.run([](auto i, auto x) {
        double t = x[i];
        x[i] = t;
    });
    // error: declare it with auto
    each.run([](auto i, auto x) {
        int k = i;
        x[k] = 0;
    });
    // error: declare it with auto
    each.run([](auto i, auto x) {
        bool positive = x[i] > 0;
        x[i] = positive;
    });
    // error: orime::cast
    each.run([](auto i, auto x) { x[i] = static_cast<float>(i); });
    // error: orime::local
    each.run([](auto i, auto x) {
        double s = 0;
        s += x[i];
    });
    // error: orime::local
    each.run([](auto i, auto) {
        int s = 1;
        s <<= i;
    });
    // error: orime::local
    each.run([](auto i, auto x) {
        double s = 0;
        s = x[i];
    });
    // error: orime::sqrt
    each.run([](auto i, auto x) { x[i] = std::sqrt(x[i]); });
    // error: orime::abs
    each.run([](auto i, auto x) { x[i] = std::abs(x[i]); });
    // error: orime::min
    each.run([](auto i, auto x) { x[i] = std::min(x[i], x[0]); });
    // error: orime::when(x == label
    each.run([](auto i, auto x) {
        switch (i) {
        case 1: x[i] = 0;
        }
    });
    // error: (n != 0) & (b)
    each.run([](auto i, auto x) { x[i] = i && x[i] > 0; });
    // error: leaves only that lambda
    each.run([](auto i, auto) { orime::when(i > 0, [] { return 1; }); });
    // error: leaves only that lambda
    each.run([](auto i, auto) { orime::when(i > 0, [] {}, [&] { return i; }); });
    // error: leaves only that lambda
    each.run([](auto i, auto) { orime::repeat_while([&] { return i > 0; }, [] { return false; }); });
    // error: make it an int
    each.run([](auto i, auto) { orime::atomic_add(orime::local_array<short, 1>(i)[0], 1); });
    // error: drop this operand's fraction
    each.run([](auto i, auto x) { orime::atomic_sub(orime::local_array<int, 1>(i)[0], x[i]); });
    // error: has no address
    each.run([](auto i, auto x) { static_cast<void>(&x[i]); });
    // error: captures nothing
    each.run([factor](auto i, auto x) { x[i] *= factor; });
    // error: captures nothing
    each.sum([&](auto i, auto x) { return x[i] * factor; });
    // error: captures nothing
    each.reduce(0.0, [factor](auto a, auto b) { return a + b * factor; }, [](auto i, auto x) { return x[i]; });
    // error: one index for each dimension
    each.run([](auto i, auto x) { x(i, i); });
    // error: returns a number
    each.sum([](auto i, auto x) { x[i] = 0; });
    // error: of the same size
    each.reduce(std::tuple(orime::op::min, orime::op::max), [](auto i, auto x) { return x[i]; });
    // error: this value is const
    orime::loop(1).with(constant).run([](auto i, auto x) { x[i] = 0; });
    // error: call .get()
    if (done) return;
    // error: with
    static_cast<void>(orime::loop(1).with(std::vector<double>(1)));
    // error: copyout
    orime::copyout(constant);
    // error: copyin
    orime::copyin(std::vector<double>(1));
}
