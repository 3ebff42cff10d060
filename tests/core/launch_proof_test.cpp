// A launch that is wrong whatever its data is refused before it runs, and one that is right never is.
#include "support.hpp"

using namespace core_test;

namespace launch_proof_test {

/// The check device says the same from its own run.
template <class Launch>
std::string refusal_of(const Launch& launch) {
    try {
        launch();
    } catch (const orime::input_error& refusal) {
        return refusal.what();
    } catch (const orime::check_error& finding) {
        REQUIRE(orime::device().name().starts_with("check"));
        return finding.what();
    }
    return "none";
}

#define CHECK_REFUSED(part, ...) CHECK(refusal_of([&] { __VA_ARGS__; }).find(part) != std::string::npos)

constexpr auto move_strided = [](auto i, auto x, auto to, auto to_step, auto from, auto from_step) {
    x[to + to_step * i] = x[from + from_step * i];
};

TEST_CASE("an array that the loop's own index overruns is refused, and is left as it was") {
    reals all(16, 7.0);
    const std::span part = std::span(all).first(8);
    orime::loop(8).with(part, 0.0).run(add_number);
    CHECK_REFUSED("out of bounds: the array has 8 elements", orime::loop(9).with(part, 1.0).run(add_number));
    CHECK_REFUSED("element -1 of array 1", orime::loop(orime::range(-1, 4)).with(part).sum(element));
    CHECK_SAME(all, reals(16, 7.0));

    orime::array<double> x(4);
    CHECK_REFUSED("out of bounds", orime::record([&] { orime::loop(5).with(x, 1.0).run(add_number); }).run());
    CHECK_REFUSED(
        "element (0, 4) of array 1",
        orime::loop(2, 4).with(orime::shaped(all, 4, 4)).sum([](auto i, auto j, auto m) { return m(i, j + 1); }));
    CHECK_REFUSED("out of bounds", orime::loop(3).gangs(6).with(all).run([](auto gang, auto t, auto y) {
        gang.each([&](auto lane) { y[t * 6 + lane] = 0.0; });
    }));
}

TEST_CASE("guards and inner loops count") {
    constexpr auto sum_rows = [](auto i, auto x, auto rows, auto length) {
        auto sum = orime::local(i, 0.0);
        orime::when(i < rows, [&] {
            for (auto k : orime::range(0, length)) sum += x[i * length + k];
        });
        return sum;
    };
    const reals x(12, 1.0);
    CHECK(orime::loop(100).with(x, 3, 4).sum(sum_rows).get() == 12);
    CHECK(orime::loop(100).with(x, 100, 0).sum(sum_rows).get() == 0);
    CHECK_REFUSED("out of bounds", orime::loop(3).with(x, 3, 5).sum(sum_rows));
}

TEST_CASE("overlapping arguments that race are refused, and those that do not are not") {
    reals v = counting<double>(9);
    const std::span all(v);
    CHECK_REFUSED("they race", orime::loop(8).with(all.first(8), all.last(8)).run(copy_element));
    CHECK_REFUSED("they race", orime::loop(8).with(all.last(8), all.first(8)).run(copy_element));
    CHECK_SAME(v, counting<double>(9));
    orime::loop(4).with(all.first(8), all.last(5)).run(copy_element);
    CHECK_SAME(v, {0, 1, 2, 3, 0, 1, 2, 3, 8});
    orime::loop(8).sequential().with(all.first(8), all.last(8)).run(copy_element);
    CHECK_SAME(v, reals(9, 0.0));

    CHECK_REFUSED("they race", orime::loop(3, 3).with(orime::shaped(v, 3, 3)).run([](auto i, auto j, auto m) {
        m(i, j) = m(j, i);
    }));
}

TEST_CASE("the copy of a record that a store through another argument would change is refused") {
    using pairs = std::vector<orime::vec2<double>>;
    constexpr auto exchange = [](auto i, auto from, auto to) {
        const auto old = from[i];
        to[i].x = old.y;
        to[i].y = old.x;
    };
    pairs p(1, {1, 2});
    pairs q(1);
    orime::loop(1).with(p, q).run(exchange);
    CHECK_REFUSED("use orime::load", orime::loop(1).with(p, p).run(exchange));
    CHECK((p[0].x == 1 && q[0].x == 2 && q[0].y == 1));
}

TEST_CASE("a strided loop is refused only if serial code finds an overrun or a race") {
    random_numbers random(155);
    int refused_races = 0;
    for (int round = 0; round < 300; ++round) {
        const int64_t count = random.between(1, 6), to = random.between(0, 15), from = random.between(0, 15);
        const int64_t to_step = random.between(1, 3) * (round % 2 == 0 ? 1 : -1), from_step = random.between(-2, 2);
        INFO(count, " items: x[", to, " + ", to_step, " i] = x[", from, " + ", from_step, " i]");
        bool overruns = false;
        bool races = false;
        for (int64_t i = 0; i < count; ++i) {
            for (const int64_t index : {to + to_step * i, from + from_step * i}) overruns |= index < 0 || index >= 16;
            for (int64_t j = 0; j < count; ++j) races |= i != j && to + to_step * i == from + from_step * j;
        }
        if (races && !overruns && std::abs(to_step) != std::abs(from_step) && from_step != 0)
            continue; // It may be missed.

        reals x = counting<double>(16);
        reals expected = x;
        const std::string refusal =
            refusal_of([&] { orime::loop(count).with(x, to, to_step, from, from_step).run(move_strided); });
        CHECK((refusal != "none") == (overruns || races));
        refused_races += races && !overruns ? 1 : 0;
        for (int64_t i = 0; i < count && refusal == "none"; ++i)
            expected[static_cast<size_t>(to + to_step * i)] = static_cast<double>(from + from_step * i);
        CHECK_SAME(x, expected);
    }
    CHECK(refused_races > 5);
}

} // namespace launch_proof_test
