// Which indices a loop visits, and its clauses.
#include "support.hpp"

#include <array>

using namespace core_test;

namespace {

struct axis {
    int64_t first;
    int64_t last;
    int64_t step;

    [[nodiscard]] auto range() const { return orime::range(first, last, step); }
    [[nodiscard]] integers indices() const {
        integers all;
        for (int64_t i = first; step > 0 ? i < last : i > last; i += step) all.push_back(i);
        return all;
    }
};

axis random_axis(random_numbers& random, int64_t reach) {
    const int64_t first = random.between(-reach, reach);
    const int64_t last = random.between(-reach, reach);
    // One in eight points the wrong way, and is empty.
    const bool rising = (first < last) != (random.between(0, 7) == 0);
    return {first, last, random.between(1, 3) * (rising ? 1 : -1)};
}

} // namespace

TEST_CASE("a loop visits each index once and none beyond") {
    for (const size_t count : {1U, 2U, 255U, 256U, 257U, 1000U, 100'003U}) {
        reals x = counting<double>(count + 300);
        reals expected = x;
        for (size_t i = 0; i < count; ++i) expected[i] += 0.5;
        orime::loop(count).with(x, 0.5).run(add_number);
        CHECK_SAME(x, expected);
    }
}

TEST_CASE("a loop over a range visits what a for statement does") {
    constexpr int64_t reach = 600;
    random_numbers random(1);
    for (int round = 0; round < 40; ++round) {
        const axis along = random_axis(random, reach);
        // Far from zero, an index needs all its 64 bits.
        const int64_t origin = std::array<int64_t, 4>{0, int64_t{1} << 40, INT64_MAX - reach, INT64_MIN + reach}.at(
            static_cast<size_t>(round % 4));
        INFO(along.first, " to ", along.last, " by ", along.step, " around ", origin);
        integers visits(2 * reach + 1);
        integers expected = visits;
        for (const int64_t i : along.indices()) ++expected[static_cast<size_t>(i + reach)];
        orime::loop(orime::range(origin + along.first, origin + along.last, along.step))
            .with(visits, origin)
            .run([](auto i, auto counts, auto centre) {
                static_assert(std::same_as<orime::value_t<decltype(i)>, int64_t>);
                ++counts[i - centre + reach];
            });
        CHECK_SAME(visits, expected);
    }
}

TEST_CASE("a range may span more than a signed difference holds") {
    constexpr int64_t quarter = int64_t{1} << 62;
    const auto visit = [](int64_t first, int64_t last, int64_t step) {
        integers seen(4, 1);
        orime::loop(orime::range(first, last, step)).with(seen).run([](auto i, auto out) { out[(i >> 62) + 2] = i; });
        return seen;
    };
    CHECK_SAME(visit(INT64_MIN, INT64_MAX, quarter), {INT64_MIN, -quarter, 0, quarter});
    CHECK_SAME(visit(INT64_MAX, INT64_MIN, -quarter), {-quarter - 1, -1, quarter - 1, INT64_MAX});
    CHECK_SAME(visit(INT64_MAX, INT64_MIN, INT64_MIN), {1, -1, 1, INT64_MAX});
}

TEST_CASE("two and three extents index memory with the last varying fastest") {
    constexpr auto cell = [](auto i, auto j, auto m) { m(i, j) += i * 1000 + j; };
    for (const auto& [rows, columns] : {std::pair{597, 43}, {1, 700}, {700, 1}}) {
        integers expected;
        for (int i = 0; i < rows; ++i)
            for (int j = 0; j < columns; ++j) expected.push_back(i * 1000 + j);
        integers m(expected.size());
        orime::loop(rows, columns).with(orime::shaped(m, rows, columns)).run(cell);
        CHECK_SAME(m, expected);
    }

    integers expected;
    for (int i = 0; i < 5; ++i)
        for (int j = 0; j < 31; ++j)
            for (int k = 0; k < 9; ++k) expected.push_back(j > 0 && k >= 2 ? i * 10000 + j * 100 + k : 0);
    orime::array<int64_t, orime::automatic, 3> box(orime::shape(5, 31, 9));
    orime::loop(5U, orime::range(1, 31), orime::range(2, 9)).with(box).run([](auto i, auto j, auto k, auto m) {
        m(i, j, k) += i * 10000 + j * 100 + k;
    });
    CHECK_SAME(box.to_vector(), expected);
}

TEST_CASE("four ranges visit what four nested for statements do") {
    constexpr int64_t reach = 7;
    constexpr int64_t side = 2 * reach + 1;
    random_numbers random(2);
    for (int round = 0; round < 30; ++round) {
        CAPTURE(round);
        std::array<axis, 4> axes{};
        for (axis& along : axes) along = random_axis(random, reach);
        integers visits(side * side * side * side);
        integers expected = visits;
        for (const int64_t i : axes[0].indices())
            for (const int64_t j : axes[1].indices())
                for (const int64_t k : axes[2].indices())
                    for (const int64_t l : axes[3].indices())
                        ++expected[static_cast<size_t>(((i * side + j) * side + k) * side + l) + visits.size() / 2];
        orime::loop(axes[0].range(), axes[1].range(), axes[2].range(), axes[3].range())
            .with(orime::shaped(visits, side, side, side, side))
            .run([](auto i, auto j, auto k, auto l, auto m) { ++m(i + reach, j + reach, k + reach, l + reach); });
        CHECK_SAME(visits, expected);
    }
}

TEST_CASE("an empty loop runs nothing, and the next loop works") {
    constexpr auto mark = [](auto, auto, auto out) { out[0] = 1.0; };
    reals x(1);
    traffic meter;
    orime::loop(0).with(x, 1.0).run(add_number);
    orime::loop(-3).with(x, 1.0).run(add_number);
    orime::loop(orime::range(4, 4)).with(x, 1.0).run(add_number);
    orime::loop(5, 0).with(x).run(mark);
    orime::loop(0, 5).with(x).run(mark);
    orime::loop(-2, -2).with(x).run(mark);
    orime::loop(INT64_MAX, 0).with(x).run(mark);
    add(reals(), 1.0);
    add(orime::array<double>(0), 1.0);
    add(orime::array<double>(), 1.0);
    CHECK(meter.moved() == "0 in, 0 out");
    CHECK(x[0] == 0.0);
    add(x, 2.0);
    CHECK(x[0] == 2.0);
}

TEST_CASE("an empty array may be an argument of a loop that is not empty") {
    reals nothing;
    reals x = {5.0, 6.0};
    orime::array<double> no_elements(0);
    orime::loop(2).with(nothing, no_elements, x).run([](auto i, auto a, auto b, auto out) {
        orime::when(i < a.size(), [&] { out[i] = a[i]; });
        orime::when(i < b.size(), [&] { b[i] = out[i]; });
        out[i] += 1.0;
    });
    CHECK_SAME(x, {6.0, 7.0});
}

TEST_CASE("extents that make no sense are errors that name the loop") {
    reals x(1);
    const auto stuck = orime::loop(orime::range(0, 1, 0)).named("stuck").with(x, 1.0);
    CHECK_ERROR(input_error, "\"stuck\" at " __FILE__, stuck.run(add_number));
    CHECK_ERROR(input_error, "step of 0", stuck.run(add_number));
    CHECK_ERROR(input_error, "2^62", orime::loop(int64_t{1} << 32, int64_t{1} << 32).run([](auto, auto) {}));
    CHECK_ERROR(input_error, "2^62", orime::loop(orime::range(INT64_MIN, INT64_MAX)).with(x, 1.0).run(add_number));
    // A size that went below zero.
    CHECK_ERROR(input_error, "2^62", orime::loop(x.size() - 2).with(x, 1.0).run(add_number));
    CHECK(x[0] == 0.0);
}

TEST_CASE("clauses come in any order, and a loop can be kept and run again") {
    reals x = {1.0, 2.0};
    const auto kept = orime::loop(2).with(x).on(orime::device()).named("again").with(0.25);
    kept.run(add_number);
    x[0] = 10.0;
    kept.run(add_number);
    CHECK_SAME(x, {10.25, 2.5});
}

TEST_CASE("a label stays text, whatever it holds") {
    const std::string label = "\"; */ }\n#error \\ {} %s \xc3\xa9" + std::string(1, '\0') + std::string(300, 'x');
    integers out(3);
    // A kernel takes its name from its first launch, so this one is used nowhere else.
    orime::loop(3).named(label).with(out).run([](auto i, auto x) { x[i] = 7 * i; });
    CHECK_SAME(out, {0, 7, 14});
    CHECK_ERROR(input_error, "\"; */ }\n#error \\ {} %s",
                orime::loop(orime::range(0, 1, 0)).named(label).run([](auto) {}));
}

TEST_CASE("a loop that stores nothing is allowed, and leaves its arguments alone") {
    reals x = {1.0};
    orime::loop(1).with(x, 2).run([](auto, auto, auto) {});
    CHECK(x[0] == 1.0);
}

TEST_CASE("a repeated launch follows its arrays, numbers, scalars and extents") {
    orime::array<double> a(3);
    orime::array<double> b(reals{1, 2, 3});
    const auto add_to = [](auto& x, const auto& amount, int count = 3) {
        orime::loop(count).with(x, amount).run(add_number);
    };
    add_to(a, 1.0);
    add_to(b, 10.0);
    add_to(a, 2.0, 2);
    a.write()[0] = 7;
    add_to(a, 100.0, 2);
    for (const double amount : {0.5, 0.25}) add_to(b, orime::scalar<double>(amount));
    CHECK_SAME(a.to_vector(), {107, 103, 1});
    CHECK_SAME(b.to_vector(), {11.75, 12.75, 13.75});
}

TEST_SUITE("huge") {
    TEST_CASE("a loop of more than 2^30 items reaches its last") {
        constexpr int64_t count = (int64_t{1} << 30) + (int64_t{1} << 21) + 1;
        integers samples((count >> 20) + 2);
        integers expected = samples;
        for (int64_t i = 0; i < count; i += 1 << 20) expected[static_cast<size_t>(i >> 20)] = i + 1;
        orime::loop(count).with(samples).run([](auto i, auto out) {
            orime::when((i & 0xfffff) == 0, [&] { out[i >> 20] += i + 1; });
            orime::when(i >= count, [&] { out[out.size() - 1] = i; });
        });
        CHECK_SAME(samples, expected);
    }
}

TEST_CASE("a large grid, whose rows a GPU pads to whole warps, has each point visited once" *
          doctest::test_suite("huge")) {
    constexpr int64_t rows = 1501, columns = 1499;
    integers visits(rows * columns, 0);
    orime::loop(rows, orime::range(-7, columns - 7)).with(visits).run([](auto i, auto j, auto x) {
        x[i * 1499 + j + 7] += i * 1499 + j + 7;
    });
    CHECK_SAME(visits, counting(rows * columns));
}
