// Conditions, sequential loops and variables inside a kernel.
#include "table.hpp"

using namespace core_test;

namespace {

/// A device function.
auto collatz_steps(auto n) {
    auto steps = orime::local(n, 0);
    orime::repeat_while([&] { return n > 1; },
                        [&] {
                            n = orime::select(n % 2 == 0, n / 2, 3 * n + 1);
                            ++steps;
                        });
    return steps;
}

} // namespace

TEST_CASE("when and select choose as if and ?: do") {
    table results(100, [](size_t item, table& put) {
        const auto i = static_cast<int64_t>(item);
        put(i % 2 == 0 ? (i % 3 == 0 ? 1 : 2) : i > 50 ? 3 : 0);
        put(i < 10 ? 1 : 2);
        put(i % 4 != 0 ? 1.0 : 0.5);
        put(i % 5 != 0 ? 100 / (i % 5) : -1), put(i % 5 != 0 ? 1 : 0);
        put(i > 7 ? i : 7);
    });
    orime::loop(100).with(results.cells()).run([](auto i, auto cells) {
        column put(i, cells);
        auto branch = orime::local(i, 0);
        orime::when(
            i % 2 == 0, [&] { orime::when(i % 3 == 0, [&] { branch = 1; }, [&] { branch = 2; }); },
            [&] { orime::when(i > 50, [&] { branch = 3; }); });
        put(branch);

        // Changing the condition in the first arm must not run the second.
        auto small = i < 10;
        orime::when(small, [&] { small = false, branch = 1; }, [&] { branch = 2; });
        put(branch);

        put(orime::select(i % 4, 1, 0.5));
        auto evaluated = orime::local(i, 0);
        put(orime::select(i % 5 != 0, [&] { return ++evaluated, 100 / (i % 5); }, -1));
        put(evaluated);

        constexpr bool plain = true;
        orime::when(!plain, [&] { i = 0; });
        put(orime::select(plain, orime::max(i, 7), 0));
    });
    results.check();
}

TEST_CASE("sequential loops run as for and while do") {
    table results(60, [](size_t item, table& put) {
        const auto i = static_cast<int64_t>(item);
        uint64_t trail = 0;
        for (int64_t j = 3; j < i; ++j)
            for (int64_t k = j; k > i / 2; k -= 3) trail = trail * 31 + static_cast<uint64_t>(j * k);
        put(trail);
        const int64_t step = i % 5 - 2;
        int64_t sum = 0;
        for (int64_t k = 30; step != 0 && (step > 0 ? k < i : k > i); k += step) sum += k;
        put(sum), put(3 * i), put(i * (i - 1) / 2 + 100 * i), put(6 * i);
        int steps = 0;
        for (int64_t n = i; n > 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) ++steps;
        put(steps), put(i + 1);
    });
    orime::loop(60).with(results.cells()).run([](auto i, auto cells) {
        column put(i, cells);
        auto trail = orime::local(i, uint64_t{0});
        for (auto j : orime::range(3, i))
            for (auto k : orime::range(j, i / 2, -3)) trail = trail * 31U + orime::cast<uint64_t>(j * k);
        put(trail);

        auto sum = orime::local(i, int64_t{0});
        for (auto k : orime::range(30, i, i % 5 - 2)) sum += k;
        put(sum);

        // The bounds are fixed at the start, and the variable is a copy.
        auto bound = i;
        sum = 0;
        for (auto k : orime::range(0, bound)) {
            auto fresh = orime::local(i, 1);
            ++fresh;
            bound += fresh;
            k += 100;
            sum += k;
        }
        put(bound), put(sum);

        sum = 0;
        for (auto k : orime::range(1, 4)) sum += k * i;
        put(sum);

        put(collatz_steps(i));
        auto tests = orime::local(i, int64_t{0});
        orime::repeat_while([&] { return tests++ < i; }, [] {});
        put(tests);
    });
    results.check();
}

TEST_CASE("a sequential loop ends at the limits of its index") {
    const auto count = [](int64_t first, int64_t last, int64_t step) {
        integers passes(1);
        orime::loop(1).with(passes, first, last, step).run([](auto i, auto out, auto a, auto b, auto c) {
            for ([[maybe_unused]] auto k : orime::range(a, b, c)) ++out[i];
        });
        return passes[0];
    };
    CHECK(count(INT64_MAX - 3, INT64_MAX, 1) == 3);
    CHECK(count(INT64_MIN + 4, INT64_MIN, -2) == 2);
    CHECK(count(INT64_MAX, INT64_MIN, 1) == 0);
}

TEST_CASE("a sparse product sums each row in order") {
    random_numbers random(14);
    const reals x = random.doubles(43);
    std::vector<int> start = {0};
    std::vector<std::uint16_t> columns;
    while (start.size() <= 597) start.push_back(start.back() + static_cast<int>(random.between(0, 20)));
    while (std::ssize(columns) < start.back()) columns.push_back(static_cast<std::uint16_t>(random.between(0, 42)));
    const reals values = random.doubles(columns.size());
    reals expected(597);
    for (size_t i = 0, k = 0; i < expected.size(); ++i)
        for (; k < static_cast<size_t>(start[i + 1]); ++k) expected[i] += values[k] * x[columns[k]];

    reals y(597, 1.0);
    orime::loop(597).with(start, columns, values, x, y).run([](auto i, auto row, auto at, auto a, auto in, auto out) {
        auto sum = orime::local(i, 0.0);
        for (auto k : orime::range(row[i], row[i + 1])) sum += a[k] * in[at[k]];
        out[i] = sum;
    });
    CHECK_SAME(y, expected);
}

TEST_CASE("a kernel sees the sizes of its arguments") {
    reals x(24);
    integers sizes(7);
    orime::loop(1).with(x, orime::shaped(x, 2, 3, 4), sizes).run([](auto, auto flat, auto box, auto out) {
        static_assert(std::same_as<orime::value_t<decltype(box)>, double>);
        out[0] = flat.size(), out[1] = flat.extent(0), out[2] = box.size();
        for (int d = 0; d < 4; ++d) out[3 + d] = box.extent(d);
    });
    CHECK_SAME(sizes, {24, 24, 24, 2, 3, 4, 1});
}

TEST_CASE("a kernel may use a local constexpr variable without capturing it") {
    [[maybe_unused]] constexpr int two = 2; // g++ overlooks uses in a generic lambda.
    [[maybe_unused]] constexpr bool always = true;
    integers x = {10, 20, 30};
    orime::loop(1).with(x).run([](auto i, auto a) {
        auto sum = orime::local(i, two);
        sum += two;
        for (auto k : orime::range(i, two)) sum += orime::cast<int>(two * k + two);
        a[0] = orime::max(sum, two) + orime::select(i < two, two, 0) + a[two];
        orime::when(always, [&] { a[1] = two; });
    });
    CHECK_SAME(x, {42, 2, 30});
}
