// Regions, graphs and kept loops follow variables that are swapped, moved, assigned or grown, or else refuse.
#include "support.hpp"

#include <optional>

using namespace core_test;

namespace moved_memory_test {

using numbers = orime::array<double>;

/// next = u + 1, as two loops that other tests have built.
template <class Values>
void advance(Values& u, Values& next) {
    orime::loop(4).with(u, next).run(copy_element);
    add(next, 1.0);
}

TEST_CASE("a vector that grows in its region keeps its results, and its old memory is left alone") {
    reals x(1000, 1.0);
    reals other;
    {
        const orime::data_region region(orime::copy(x));
        add(x, 1.0);
        x.push_back(5.0);
        other.assign(1000, 7.0);
    }
    CHECK((x[0] == 2 && x[999] == 2 && x[1000] == 5));
    CHECK_SAME(other, reals(1000, 7.0));

    reals y(4, 1.0);
    const orime::data_region region(orime::copyin(y));
    add(y, 1.0);
    y.resize(100);
    CHECK(total(y).get() == 8);
}

TEST_CASE("a vector that gives its memory away is refused until its results have been fetched") {
    reals x(4, 1.0);
    reals outsider(4, 1.0);
    orime::data_region region(orime::copy(x));
    add(x, 1.0);
    std::swap(x, outsider);
    CHECK_ERROR(input_error, "has given up its memory", add(x, 1.0));
    CHECK_ERROR(input_error, "has given up its memory", region.close());
    orime::update_host(outsider);
    region.close();
    CHECK_SAME(x, reals(4, 1.0));
    CHECK_SAME(outsider, reals(4, 2.0));
}

TEST_CASE("a vector that is copied out has its result after any number of swaps") {
    const on_purpose mistakes("lost");
    for (const int steps : {1, 2, 3}) {
        reals u(4, 10.0);
        reals next(4);
        {
            const orime::data_region region(orime::copy(u), orime::create(next));
            for (int step = 0; step < steps; ++step) {
                advance(u, next);
                std::swap(u, next);
            }
        }
        CHECK_SAME(u, reals(4, 10.0 + steps));
    }
}

TEST_CASE_TEMPLATE("a kept loop and a graph follow their variables", Values, reals, numbers) {
    Values u(reals(4, 0.0));
    Values next(reals(4, 0.0));
    const auto kept = orime::loop(4).with(u, next);
    for (int step = 0; step < 3; ++step) {
        kept.run(copy_element);
        add(next, 1.0);
        std::swap(u, next);
    }
    CHECK(total(u).get() == 12);
    u = Values(reals(4, 5.0));
    kept.run(copy_element);
    CHECK(total(next).get() == 20);

    std::optional<orime::data_region> region;
    if constexpr (std::same_as<Values, reals>) region.emplace(orime::copy(u), orime::copy(next));
    const orime::graph sweep = orime::record([&] { advance(u, next); });
    for (int step = 0; step < 3; ++step) {
        sweep.run();
        std::swap(u, next);
    }
    region.reset();
    CHECK(total(u).get() == 32);

    u = Values(reals(5, 0.0));
    CHECK_ERROR(input_error, "has been resized", kept.run(copy_element));
    CHECK_ERROR(input_error, "has been resized", sweep.run());
    CHECK(total(next).get() == 28);
}

TEST_CASE("a graph follows an array that is assigned, and one that is moved elsewhere") {
    numbers x(reals(4, 1.0));
    const orime::graph step = orime::record([&] { add(x, 1.0); });
    step.run();
    x = numbers(reals(4, 10.0));
    step.run();
    CHECK_SAME(x.to_vector(), reals(4, 11.0));

    std::vector<numbers> shelf;
    shelf.push_back(std::move(x));
    shelf.resize(10);
    step.run();
    CHECK_SAME(shelf[0].to_vector(), reals(4, 12.0));
    CHECK(total(x).get() == 0); // NOLINT(bugprone-use-after-move): it is empty.
}

TEST_CASE("a swap of vectors inside record is refused, unless the pass undoes it") {
    reals u(4);
    reals next(4);
    orime::data_region region(orime::copy(u), orime::copy(next));
    const auto pass = [&] { advance(u, next), std::swap(u, next); };
    CHECK_ERROR(input_error, "inside orime::record", orime::record(pass));
    CHECK_ERROR(input_error, "inside orime::record", orime::record([&] { std::swap(u, next), advance(u, next); }));

    const orime::graph twice = orime::record([&] { pass(), pass(); });
    twice.run();
    std::swap(u, next);
    twice.run();
    const orime::graph on_host = orime::record([&] {
        advance(u, next);
        orime::host_step([&] { std::swap(u, next); });
    });
    on_host.run();
    on_host.run();
    region.close();
    CHECK_SAME(u, reals(4, 5.0));
}

} // namespace moved_memory_test
