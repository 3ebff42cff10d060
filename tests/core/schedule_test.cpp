// The clauses that spread a loop, and extents that are on the device.
#include "support.hpp"

using namespace core_test;

TEST_CASE("the vector length and the number of gangs change no result") {
    reals x(1000);
    const auto each = orime::loop(x.size()).with(x, 1.0);
    each.vector_length(48).run(add_number);
    each.vector_length(48).num_gangs(3).run(add_number);
    each.num_gangs(INT64_MAX).run(add_number);
    CHECK_SAME(x, reals(1000, 3.0));
    CHECK(orime::loop(x.size()).vector_length(48).num_gangs(1).with(x).sum(element).get() == 3000);
    CHECK_ERROR(input_error, ".num_gangs() was given -1", each.num_gangs(-1));
}

TEST_CASE("a sequential loop may depend on its earlier iterations") {
    reals expected = random_numbers(8).doubles(60'000);
    orime::array x(expected);
    const auto recurrence = [](auto i, auto x) { x[i] += 0.5 * x[i - 1]; };
    const auto loop = orime::loop(orime::range(1, x.size())).sequential().with(x);
    loop.run(recurrence);
    orime::record([&] { loop.run(recurrence); }).run();
    for (int pass = 0; pass < 2; ++pass)
        for (size_t i = 1; i < expected.size(); ++i) expected[i] += 0.5 * expected[i - 1];
    CHECK_SAME(x.to_vector(), expected);
    CHECK_ERROR(input_error, "cannot be sequential", loop.sum(element));
    CHECK_ERROR(input_error, "cannot be sequential", loop.sum([](auto i, auto x) { return 2 * x[i]; }));
}

TEST_CASE("a loop that is not offloaded uses the host's copy, and moves only what is not current there") {
    reals x(10, 1.0);
    orime::array<double> a(10);
    add(a, 5.0);
    {
        const orime::data_region region(orime::copy(x));
        traffic bytes;
        orime::loop(10).offload_if(false).with(x, 1.0).run(add_number);
        CHECK(bytes.moved() == traffic::text(0, 0));
        CHECK(x[0] == 2);
        orime::loop(10).offload_if(true).with(x, 10.0).run(add_number);
    }
    CHECK(x[0] == 12);

    const orime::graph pass = orime::record([&] { orime::loop(10).offload_if(false).with(a, 1.0).run(add_number); });
    CHECK(pass.run_until(false, 2).iterations == 2);
    CHECK(orime::loop(10).offload_if(false).with(a).sum(element).get() == 70);
    CHECK(total(a).get() == 70);
}

TEST_CASE("a scalar is an extent without a trip to the host") {
    orime::array<double> x(2000);
    orime::scalar<int> count = 0;
    const auto counted = orime::loop(count);
    count = -1;
    add(x, 0.0);
    counted.with(x, 100.0).run(add_number);

    traffic bytes;
    const orime::graph pass = orime::record([&] {
        count += 600;
        counted.with(x, 1.0).run(add_number);
    });
    for (int k = 0; k < 3; ++k) pass.run();
    CHECK(bytes.moved() == traffic::text(0, 0));

    reals expected(2000);
    for (size_t i = 0; i < expected.size(); ++i) expected[i] = (i < 599) + (i < 1199) + (i < 1799);
    CHECK_SAME(x.to_vector(), expected);
}

TEST_CASE("a reduction over a scalar extent has the order of that many items") {
    const reals values = random_numbers(9).doubles(1000);
    const orime::array x(values);
    orime::scalar<int64_t> count = 100;
    orime::scalar<double> sum;
    const orime::graph pass = orime::record([&] {
        count += 300;
        sum = orime::loop(count).with(x).sum(element);
    });
    CHECK(pass.run_until(false, 2).iterations == 2);
    CHECK(sum.get() == total(std::span(values).first(700)).get());
}
