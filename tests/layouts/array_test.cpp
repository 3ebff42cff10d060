// Arrays with a layout: copies, swaps, graphs, moves between devices, and the bytes that they cost.
#include "support.hpp"

using namespace layout_test;

namespace {

using split_quads = orime::array<quad, orime::soa>;

constexpr int64_t array_size = 101;

} // namespace

TEST_CASE("an array uploads the fields that its first loop touches, and downloads those written") {
    const std::vector<quad> original = random_records<quad>(array_size, 1);
    split_quads p(original);
    traffic bytes;
    add_b_to_a(p);
    add_b_to_a(p);
    CHECK(bytes.moved() == traffic::text(16 * array_size, 0));
    CHECK_FIELDS(p.to_vector(), after_adding(original, 2));
    CHECK_FIELDS(p.to_vector(), after_adding(original, 2));
    CHECK(bytes.moved() == traffic::text(0, 8 * array_size));
    CHECK(orime::layout_of(p).name == "soa");

    // The copy needs the two fields that are still on the host alone.
    add_b_to_a(p);
    const split_quads copy = p;
    CHECK(bytes.moved() == traffic::text(16 * array_size, 0));
    CHECK_FIELDS(copy.to_vector(), after_adding(original, 3));

    p.write()[5].b = 0.5;
    std::vector<quad> changed = after_adding(original, 3);
    changed[5].b = 0.5;
    add_b_to_a(p);
    CHECK_FIELDS(p.to_vector(), after_adding(changed));
    CHECK_FIELDS(copy.to_vector(), after_adding(original, 3));
}

TEST_CASE("arrays in different layouts are copied and swapped") {
    const std::vector<quad> first = random_records<quad>(many_quads, 2);
    orime::array<quad> a(first);
    orime::array<quad> b = a; // On the host.
    add_b_to_a(a);
    orime::swap(a, b);
    CHECK_FIELDS(a.to_vector(), first);
    add_b_to_a(b);
    a = b;
    add_b_to_a(b);
    CHECK_FIELDS(a.to_vector(), after_adding(first, 2));

    orime::array<quad> small(1);
    orime::swap(small, b);
    CHECK_FIELDS(small.to_vector(), after_adding(first, 3));
    CHECK_FIELDS(b.to_vector(), {quad{}});
}

TEST_CASE("a graph swaps arrays with a layout, for any number of passes") {
    std::vector<quad> expected[] = {random_records<quad>(many_quads, 3), random_records<quad>(many_quads, 4)};
    orime::array<quad> a(expected[0]);
    orime::array<quad> b(expected[1]);
    orime::scalar<double> left;
    orime::scalar<bool> done;
    const orime::graph graph = orime::record([&] {
        add_b_to_a(a);
        orime::swap(a, b);
        left -= 1.0;
        done = left <= 0.0;
    });
    for (const int passes : {1, 2, 9, 40}) {
        INFO(passes, " passes");
        left = passes;
        done = false;
        CHECK(graph.run_until(done, 100).iterations == passes);
        graph.run();
        for (int pass = 0; pass <= passes; ++pass) {
            expected[0] = after_adding(expected[0]);
            std::swap(expected[0], expected[1]);
        }
        CHECK_FIELDS(a.to_vector(), expected[0]);
        CHECK_FIELDS(b.to_vector(), expected[1]);
        a.write()[0].b = expected[0][0].b = passes;
    }
}

TEST_CASE("an array with a layout moves between devices") {
    std::vector<orime::device> route = {orime::device()};
    for (const orime::device& other : orime::devices())
        if (other.name().starts_with("openmp")) route.push_back(other);
    const std::vector<quad> original = random_records<quad>(many_quads, 5);
    split_quads fixed(original);
    orime::array<quad> chosen(original);
    orime::array<quad> small(std::vector{original[0], original[1], original[2]});
    for (size_t stop = 0; stop < 5; ++stop) {
        add_b_to_a(fixed, route[stop % route.size()]);
        add_b_to_a(chosen, route[stop % route.size()]);
        add_b_to_a(small, route[stop % route.size()]);
    }
    const std::vector<quad> expected = after_adding(original, 5);
    CHECK_FIELDS(fixed.to_vector(), expected);
    CHECK_FIELDS(chosen.to_vector(), expected);
    CHECK_FIELDS(small.to_vector(), {expected[0], expected[1], expected[2]});
}

TEST_CASE("an array of six dimensions in another order is indexed, and copied, as declared") {
    using permuted = orime::per_device<orime::order<5, 0, 3, 1, 4, 2>, orime::order<2, 4, 1, 3, 0, 5>>;
    const integers numbers = counting(2 * 3 * 4 * 2 * 3 * 5);
    orime::array<int64_t, permuted, 6> a(orime::shaped(numbers, 2, 3, 4, 2, 3, 5));
    orime::loop(5).with(a).run([](auto i, auto x) { x(1, 2, 3, 0, 1, i) += 1000 * x(0, 1, 2, 1, 0, i); });
    integers expected = numbers;
    for (size_t i = 0; i < 5; ++i) expected[695 + i] += 1000 * expected[195 + i];
    const auto copy = a;
    CHECK_SAME(copy.to_vector(), expected);
    CHECK(orime::layout_of(copy).name ==
          (orime::device().kind() == orime::device_kind::gpu ? "order<2, 4, 1, 3, 0, 5>" : "order<5, 0, 3, 1, 4, 2>"));
}

TEST_CASE("a kernel's first launch may be on an array that has no storage yet") {
    const auto check_layout = [](auto quads) {
        const auto sum_fields = [&] {
            return orime::loop(quads.size()).with(quads).sum([](auto i, auto p) { return p[i].a + p[i].d; }).get();
        };
        CHECK(sum_fields() == 0);
        quads = decltype(quads)(std::vector<quad>{{1, 2, 3, 4}, {10, 20, 30, 40}});
        CHECK(sum_fields() == 55);
    };
    check_layout(split_quads());
    check_layout(orime::array<quad, orime::aosoa<256>>()); // One block is larger than the data of a trial.
}

TEST_CASE("empty arrays and zero extents move nothing") {
    traffic bytes;
    split_quads unmade;
    split_quads none(0);
    orime::array<quad> chosen(0);
    add_b_to_a(unmade);
    add_b_to_a(none);
    add_b_to_a(chosen);
    orime::swap(unmade, none);
    CHECK(split_quads(none).to_vector().empty());
    CHECK(orime::layout_of(none).name == "aos");

    std::vector<quad> nothing;
    {
        const orime::data_region region(orime::copy(orime::shaped(nothing, 5, 0), tiled{}));
        add_b_to_a(nothing);
    }
    CHECK(bytes.moved() == traffic::text(0, 0));

    // The loop is not empty, so the kernel runs beside an array that has no memory.
    orime::array<quad, tiled, 2> flat(orime::shape(3, 0));
    orime::array<int64_t> seen(3);
    orime::loop(3).with(flat, seen).run([](auto i, auto m, auto out) {
        for (auto j : orime::range(0, m.extent(1))) m(i, j).a = 1;
        out[i] = m.extent(0) + m.size();
    });
    CHECK_SAME(seen.to_vector(), {3, 3, 3});
}

TEST_CASE("a loop over arrays in blocks may start and end within a block, and reach into the next") {
    const std::vector<quad> original = random_records<quad>(many_quads, 6);
    std::vector<quad> expected = original;
    orime::array<quad, orime::aosoa<8>> p(original);
    const orime::array<quad, orime::aosoa<3>> q(original);
    constexpr auto reach = [](auto i, auto x, auto y) { x[i + 8].a += x[i + 11].b * y[i + 8].c; };
    for (const auto& [first, last] : {std::pair(-5, 2), {0, 8}, {9, 11}, {3, 4085}}) {
        orime::loop(orime::range(first, last)).with(p, q).run(reach);
        for (int64_t i = first; i < last; ++i) reach(i, expected.data(), original.data());
    }
    CHECK_FIELDS(p.to_vector(), expected);
}
