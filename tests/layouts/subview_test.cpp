// Views of a part of an array, and resizing, against plain indices.
#include "support.hpp"

using namespace layout_test;

TEST_CASE("a traced kernel takes a plane of an array, and makes a row of it") {
    orime::array<double, orime::order<2, 0, 1>, 3> cube(orime::shape(3, 4, 5));
    const auto plane = orime::subview(cube, orime::all, 2, orime::range(1, 4));
    CHECK(plane.extent(0) == 3);
    CHECK(plane.extent(1) == 3);
    CHECK(plane.size() == 9);
    orime::loop(plane.extent(0)).with(plane).run([](auto i, auto plane) {
        const auto row = orime::subview(plane, i, orime::all);
        for (auto k : orime::range(0, row.size())) row[k] = orime::cast<double>(10 * i + k + 1);
    });
    reals expected(60);
    for (size_t i = 0; i < 3; ++i)
        for (size_t k = 0; k < 3; ++k) expected[i * 20 + 10 + k + 1] = static_cast<double>(10 * i + k + 1);
    CHECK_SAME(cube.to_vector(), expected);
    CHECK(plane(2, 1) == 22);
}

TEST_CASE("a view of the user's memory counts from its own start, and must lie inside") {
    reals x = counting<double>(12);
    CHECK(total(orime::subview(x, orime::range(2, 5))).get() == 2 + 3 + 4);
    CHECK(orime::subview(orime::shaped(x, 3, 4), orime::all, 1)[2] == 9);
    CHECK_ERROR(input_error, "the range [3, 4) does not lie within dimension 0, whose extent is 3",
                orime::subview(orime::shaped(x, 3, 4), 3, orime::all));
    CHECK_ERROR(input_error, "orime::subview",
                orime::subview(orime::subview(x, orime::range(2, 5)), orime::range(0, 4)));
}

TEST_CASE("resizing keeps the elements that both shapes have, on the device") {
    orime::array x(counting<double>(5));
    add(x, 1);
    traffic bytes;
    x.resize(3);
    x.resize(6);
    CHECK(bytes.moved() == traffic::text(0, 0));
    CHECK_SAME(x.to_vector(), reals{1, 2, 3, 0, 0, 0});
    CHECK_ERROR(input_error, "negative extent", x.resize(-1));
    CHECK(x.size() == 6);

    const auto kept = orime::loop(6).with(x);
    x.resize(0);
    CHECK_ERROR(input_error, "has been resized", kept.sum(element));

    const std::vector<quad> given = random_records<quad>(6, 1);
    orime::array<quad, orime::soa, 2> m(orime::shaped(given, 2, 3));
    m.resize(orime::shape(3, 2));
    CHECK_FIELDS(m.to_vector(), std::vector<quad>{given[0], given[1], given[3], given[4], {}, {}});
}
