// Data regions: what moves at their ends and in updates, and that nothing moves between.
#include "support.hpp"

#include <optional>

using namespace core_test;

TEST_CASE("each clause moves what it says, and loops inside move nothing twice") {
    const on_purpose mistakes("unwritten,lost");
    reals in(10, 1.0);
    reals both(20, 2.0);
    reals scratch(40, 3.0);
    reals out(80, 4.0);
    traffic meter;
    {
        const orime::data_region region(orime::copyin(in), orime::copy(both), orime::create(scratch),
                                        orime::copyout(out));
        CHECK(meter.moved() == "240 in, 0 out");
        for (reals* each : {&in, &both, &scratch, &out}) add(*each, 0.5);
        orime::loop(10).with(in, out).run(copy_element);
        orime::loop(5).with(scratch, out).run(copy_element);
        orime::wait();
        CHECK(meter.moved() == "640 in, 0 out"); // A loop has read `out`.
        CHECK(both[0] == 2.0);
    }
    CHECK(meter.moved() == "0 in, 800 out");
    CHECK_SAME(in, reals(10, 1.0));
    CHECK_SAME(both, reals(20, 2.5));
    CHECK_SAME(scratch, reals(40, 3.0));
    CHECK_SAME((reals{out[0], out[5], out[79]}), {0.5, 1.5, 4.5});
}

TEST_CASE("updates move just the part that they name, and a forgotten one shows") {
    reals x = counting<double>(6);
    const orime::data_region region(orime::copyin(x));
    add(x, 10.0);
    traffic meter;
    orime::update_host(std::span(x).subspan(1, 2));
    CHECK_SAME(x, {0, 11, 12, 3, 4, 5});
    x[4] = x[5] = 100;
    orime::update_device(std::span(x).last(1), orime::device());
    orime::update_host(std::span(x).first(0));
    CHECK(meter.moved() == "8 in, 16 out");
    orime::update_host(orime::shaped(x, 2, 3), orime::device());
    CHECK_SAME(x, {10, 11, 12, 13, 14, 100});
}

TEST_CASE("parts of a present range are present") {
    reals x(8);
    {
        const orime::data_region region(orime::copy(x));
        add(std::span(x).first(3), 1.0);
        add(std::span(x).first(6), 10.0);
    }
    CHECK_SAME(x, {11, 11, 11, 10, 10, 10, 0, 0});

    random_numbers random(15);
    reals expected = x;
    {
        const orime::data_region region(orime::copy(x));
        for (int round = 0; round < 30; ++round) {
            const auto first = static_cast<size_t>(random.between(0, 8));
            const auto count = static_cast<size_t>(random.between(0, 8 - static_cast<int64_t>(first)));
            add(std::span(x).subspan(first, count), round);
            for (double& value : std::span(expected).subspan(first, count)) value += round;
        }
    }
    CHECK_SAME(x, expected);
}

TEST_CASE("regions nest, and the last to end copies out") {
    reals x(4, 1.0);
    std::optional<orime::data_region> outer(std::in_place, orime::copy(x));
    traffic meter;
    {
        const orime::data_region inner(orime::copy(x), orime::create(std::span(x).last(2)));
        add(x, 1.0);
    }
    CHECK(meter.moved() == "0 in, 0 out");
    CHECK(x[0] == 1.0);

    orime::data_region later(orime::copyin(x));
    outer.reset();
    add(x, 1.0);
    CHECK(meter.moved() == "0 in, 0 out");
    later.close();
    CHECK_SAME(x, reals(4, 3.0));
}

TEST_CASE("one region may name a range twice, in either order") {
    for (const bool whole_first : {false, true}) {
        reals x = {1, 2, 3, 4};
        const auto whole = orime::copyin(x);
        const auto part = orime::copyout(std::span(x).last(2));
        {
            const orime::data_region region(whole_first ? whole : part, whole_first ? part : whole);
            add(x, 10.0);
        }
        CHECK_SAME(x, {1, 2, 13, 14});
    }
}

TEST_CASE("memory that is only partly present is an error, which leaves no trace") {
    reals x(8);
    reals other(100);
    const std::span all(x);
    {
        const orime::data_region region(orime::copy(all.subspan(2, 2)), orime::copy(all.subspan(4, 2)));
        for (const std::span part : {all, all.first(3), all.last(3), all.subspan(3, 2)}) {
            CHECK_ERROR(input_error, "partly present", add(part, 1.0));
            CHECK_ERROR(input_error, "partly present", orime::update_host(part));
            CHECK_ERROR(input_error, "partly present", orime::data_region(orime::copy(other), orime::copy(part)));
        }
        CHECK_ERROR(input_error, "in no data region", orime::update_host(other));
        add(all.first(2), 1.0);
        add(all.subspan(4, 2), 2.0);
        add(all.last(2), 3.0);
    }
    CHECK_SAME(x, {1, 1, 0, 0, 2, 2, 3, 3});
    CHECK_ERROR(input_error, "in no data region", orime::update_device(x));
}

TEST_CASE("a const range is present for reading only") {
    reals x = {1, 2};
    reals y(2);
    traffic meter;
    const orime::data_region region(orime::copyin(std::as_const(x)));
    CHECK(meter.moved() == traffic::unless_shared(16, 0));
    orime::loop(2).with(x, y).run(copy_element);
    CHECK_SAME(y, {1, 2});
    CHECK_ERROR(input_error, "const", add(x, 1.0));
    CHECK_SAME(x, {1, 2});
}

TEST_CASE("results are copied out while an exception unwinds") {
    reals x(2, 1.0);
    reals y(2, 1.0);
    struct cleanup {
        reals& target;
        ~cleanup() {
            const orime::data_region region(orime::copy(target));
            add(target, 2.0);
        }
    };
    const auto fail = [&] {
        const cleanup guard{y};
        const orime::data_region region(orime::copy(x));
        add(x, 1.0);
        throw std::logic_error("unwinding");
    };
    CHECK_THROWS_AS(fail(), std::logic_error);
    CHECK_SAME(x, {2, 2});
    CHECK_ERROR(input_error, "in no data region", orime::update_host(x));
    CHECK_SAME(y, {3, 3}); // A region that begins during the unwinding ends as usual.
}

TEST_CASE("close ends a region once") {
    reals x(2);
    reals nothing;
    {
        orime::data_region region(orime::device(), orime::copy(x), orime::copy(nothing));
        add(x, 1.0);
        region.close();
        CHECK_SAME(x, {1, 1});
        x[0] = 5;
        region.close();
        add(x, 1.0);
    }
    CHECK_SAME(x, {6, 2});
}

TEST_CASE("a region's storage may begin and end at any byte") {
    for (size_t offset = 0; offset < 9; ++offset) {
        std::vector<std::uint8_t> x(32, 9);
        std::vector<std::uint8_t> expected = x;
        const size_t count = 16 - offset / 2;
        std::fill_n(&expected[offset], count, 109);
        const std::span part = std::span(x).subspan(offset, count);
        {
            const orime::data_region region(orime::copyout(part));
            orime::loop(count).with(part, std::uint8_t{100}).run(add_number);
        }
        CHECK_SAME(x, expected);
    }
}
