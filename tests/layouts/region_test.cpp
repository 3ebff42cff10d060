// Layouts on the user's own memory: parts of it, other views of it, and the bytes that move.
#include "support.hpp"

using namespace layout_test;

namespace {

constexpr int64_t quad_count = 101;

std::span<double> as_doubles(std::vector<quad>& data) { return {&data[0].a, 4 * data.size()}; }

constexpr auto add_row = [](auto i, auto j, auto m) { m(i, j) += orime::cast<double>(1000 * i); };

} // namespace

TEST_CASE("a region brings back only the fields that kernels wrote, and an update moves them all") {
    std::vector<quad> data = random_records<quad>(quad_count, 1);
    for (const auto& clause : each_addressing(data)) {
        std::vector<quad> expected = after_adding(data);
        traffic bytes;
        orime::data_region region(clause);
        INFO(orime::layout_of(data).name);
        CHECK(bytes.moved() == traffic::text(32 * quad_count, 0));
        add_b_to_a(data);
        CHECK(bytes.moved() == traffic::text(0, 0));
        data[3].c = -1;
        orime::update_host(data);
        CHECK_FIELDS(data, expected);
        orime::update_device(data);
        CHECK(bytes.moved() == traffic::text(32 * quad_count, 32 * quad_count));

        add_b_to_a(data);
        expected = after_adding(expected);
        data[3].c = expected[3].c = -2;
        region.close();
        CHECK(bytes.moved() == traffic::text(0, 8 * quad_count));
        CHECK_FIELDS(data, expected);
    }
}

TEST_CASE("create starts as zeros, copyout as the host's values, and copyin brings nothing back") {
    const on_purpose mistakes("unwritten,lost");
    const std::vector<quad> original = random_records<quad>(quad_count, 2);
    std::vector<quad> in = original;
    std::vector<quad> out = original;
    std::vector<quad> scratch = original;
    traffic bytes;
    {
        const orime::data_region region(orime::copyin(in, orime::soa{}), orime::copyout(out, orime::aosoa<3>{}),
                                        orime::create(scratch, orime::soa{}));
        for (auto* each : {&in, &out, &scratch}) add_b_to_a(*each);
        orime::update_host(std::span(scratch).first(1));
    }
    CHECK(bytes.moved() == traffic::text(2 * 32 * quad_count, 8 * quad_count + 32));
    CHECK_FIELDS(in, original);
    CHECK_FIELDS(out, after_adding(original));
    CHECK_FIELDS(std::vector{scratch[0], scratch[1]}, {{}, original[1]});
}

TEST_CASE("a part of the memory is a loop's argument, and is updated, in any layout") {
    const on_purpose mistakes("stale");
    std::vector<quad> data = random_records<quad>(quad_count, 3);
    for (const auto& clause : each_addressing(data)) {
        std::vector<quad> expected = data;
        orime::data_region region(clause);
        const std::string name = orime::layout_of(data).name;
        INFO(name);
        // The outer region decides.
        const orime::data_region inner(orime::copy(std::span(data).subspan(7, 9), hot_cold{}));
        data[40].b = expected[40].b = 0.5;
        const double kept = std::exchange(data[41].b, 1e9); // Just outside the update.
        traffic bytes;
        orime::update_device(std::span(data).subspan(38, 3));
        add_b_to_a(std::span(data).subspan(35, 20));
        orime::update_host(std::span(data).subspan(37, 7));
        CHECK(bytes.moved() == traffic::text(3 * 32, 7 * 32));
        CHECK(data[41].b == kept);
        for (size_t i = 37; i < 44; ++i) expected[i].a += expected[i].b;
        CHECK_FIELDS(data, expected);

        orime::update_host(data);
        for (size_t i = 35; i < 55; ++i)
            if (i < 37 || i >= 44) expected[i].a += expected[i].b;
        CHECK_FIELDS(data, expected);
        CHECK(orime::layout_of(data).name == name);
    }
}

TEST_CASE("memory that is seen with another type falls back to the declared layout, and returns") {
    std::vector<quad> data = random_records<quad>(quad_count, 4);
    for (const auto& clause : each_addressing(data)) {
        std::vector<quad> expected = after_adding(data);
        orime::data_region region(clause);
        const std::string name = orime::layout_of(data).name;
        INFO(name);
        add_b_to_a(data);
        add(as_doubles(data).subspan(1, 5), 1.0);
        CHECK(orime::layout_of(data).name == "aos");
        for (double* next : {&expected[0].b, &expected[0].c, &expected[0].d, &expected[1].a, &expected[1].b})
            *next += 1.0;

        add_b_to_a(data);
        CHECK(orime::layout_of(data).name == name);
        expected = after_adding(expected);
        // An update of less than an element.
        data[9].d = expected[9].d = 0.25;
        orime::update_device(std::span(&data[9].d, 1));
        data[9].d = 0;
        orime::update_host(std::span(&data[9].d, 1));
        region.close();
        CHECK_FIELDS(data, expected);
    }
}

TEST_CASE("memory that is seen with another shape is still right") {
    std::vector<quad> data = random_records<quad>(7 * 13, 5);
    reals numbers = counting<double>(7 * 13);
    const std::vector<quad> expected = after_adding(data);
    {
        const orime::data_region region(orime::copy(orime::shaped(data, 7, 13), orime::order<1, 0>{}),
                                        orime::copy(orime::shaped(numbers, 7, 13), orime::order<1, 0>{}));
        add_b_to_a(data);
        CHECK(orime::layout_of(data).reason.find("another shape") != std::string::npos);
        orime::loop(13, 7).with(orime::shaped(numbers, 13, 7)).run(add_row);
        // Rows of the right length that start within a row.
        orime::loop(2, 13).with(orime::shaped(std::span(numbers).subspan(5, 26), 2, 13)).run(add_row);
    }
    CHECK_FIELDS(data, expected);
    reals sums;
    for (int k = 0; k < 7 * 13; ++k) {
        const int rows = k / 7 + (k >= 18 && k < 31 ? 1 : 0);
        sums.push_back(k + 1000 * rows);
    }
    CHECK_SAME(numbers, sums);
}

TEST_CASE("large loops, which a device builds for their shape, tell parts of one size apart") {
    constexpr int64_t side = 1031;
    constexpr int64_t parts = 6; // More than a device builds.
    reals numbers((side + parts) * side);
    reals expected = numbers;
    {
        const orime::data_region region(orime::copy(orime::shaped(numbers, side + parts, side), orime::order<1, 0>{}));
        for (size_t first = 0; first < parts * side; first += side) {
            const std::span rows = std::span(numbers).subspan(first, side * side);
            orime::loop(side, side).with(orime::shaped(rows, side, side)).run(add_row);
            for (size_t k = 0; k < rows.size(); ++k) {
                const size_t row = k / side;
                expected[first + k] += static_cast<double>(1000 * row);
            }
        }
    }
    CHECK_SAME(numbers, expected);
}

TEST_CASE("a graph follows memory whose layout changes between its runs") {
    std::vector<quad> data = random_records<quad>(quad_count, 6);
    std::vector<quad> expected = data;
    orime::graph graph;
    for (const auto& clause : each_addressing(data)) {
        orime::data_region region(clause);
        if (orime::layout_of(data).name == "aos") graph = orime::record([&] { add_b_to_a(data); });
        graph.run();
        graph.run();
        region.close();
        expected = after_adding(expected, 2);
        CHECK_FIELDS(data, expected);
    }
}

TEST_CASE("outside a region, a loop on 64 KiB of records moves only the fields that it uses") {
    for (const int64_t size : {2047, 2048, 400'009}) {
        INFO(size, " records");
        std::vector<quad> data = random_records<quad>(static_cast<size_t>(size), 7);
        const std::vector<quad> expected = after_adding(data);
        traffic bytes;
        add_b_to_a(data);
        CHECK(bytes.moved() == (size < 2048 ? traffic::unless_shared(32 * size, 32 * size)
                                            : traffic::unless_shared(16 * size, 8 * size)));
        CHECK_FIELDS(data, expected);
    }
}
