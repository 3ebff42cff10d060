// One kernel under every layout, against plain serial code. It tries the ways in which they could differ in silence.
#include "core/runtime/cpu/native_choice.hpp"
#include "support.hpp"

using namespace layout_test;

namespace {

constexpr int64_t length = 203;

constexpr auto touch_everything = [](auto i, auto p) {
    const auto k = orime::cast<unsigned>(i) % 2;
    p[i].pos = orime::load(p[i].pos) + orime::load(p[i].pos);
    p[i].grid[k][1] = p[i].grid[0][1 - k];
    p[i].mass = p[i].mass * p[i].parts[k].d + p[i].pos.y;
    p[i].parts[1 - k] = p[i].parts[k];
    p[i].parts[0].d /= p[i].mass;
    orime::when(p[i].flag, [&] { p[i].tag = orime::cast<std::uint8_t>(p[i].parts[1].c + p[i].grid[1][1]); });
    p[i].flag = p[i].mass > 0;
};

/// `zero` hides from the compilers that two indices are the same.
constexpr auto meet_at_run_time = [](auto i, auto p, auto q, auto zero) {
    p[i].a = p[i].b + 1;
    p[i + zero].c = p[i + zero].a * 2;
    p[i + zero].a = 5;
    p[i].a += p[i].c;
    q[i].d += q[i].a;
    p[i].b = p[i].d;
};

/// The load of x, which is never written, must not take the load of its neighbour y ahead of the store.
constexpr auto load_neighbours = [](auto i, auto p, auto out, auto zero) {
    const auto first = p[i].x;
    p[i + zero].y = first * 3;
    out[i] = first + p[i].y;
};

/// The same for neighbours along a dimension that only the layout makes the fastest.
constexpr auto load_across_rows = [](auto i, auto m, auto out, auto zero) {
    const auto first = m(2 * i, 0);
    m(2 * i + 1 + zero, 0) = first * 3;
    out[i] = first + m(2 * i + 1, 0);
};

/// g++ 12.2 would fuse this, whatever its flags say.
constexpr auto complex_product = [](auto i, auto z, auto w) {
    const auto a = orime::load(z[i]);
    z[i].x = a.x * w[i].x - a.y * w[i].y;
    z[i].y = a.x * w[i].y + a.y * w[i].x;
};

} // namespace

TEST_CASE("a kernel on every kind of field gives the same bits under every layout") {
    std::vector<mixed> data = random_records<mixed>(length, 1);
    std::vector<mixed> expected = data;
    auto clauses = each_addressing(data);
    clauses.insert(clauses.end(), {orime::copy(data, orime::aosoa<8>{}), orime::copy(data, hot_cold{})});
    for (const auto& clause : clauses) {
        orime::data_region region(clause);
        INFO(orime::layout_of(data).name);
        orime::loop(length).with(data).run(touch_everything);
        region.close();
        for (int64_t i = 0; i < length; ++i) touch_everything(i, expected.data());
        CHECK_FIELDS(data, expected);
    }
}

TEST_CASE("a load sees a store through another index, and through another argument") {
    std::vector<quad> p = random_records<quad>(length, 2);
    std::vector<quad> q = random_records<quad>(length, 3);
    std::vector<quad> expected_p = p;
    std::vector<quad> expected_q = q;
    for (const auto& clause : each_addressing(p)) {
        // Beside aos, q's layout makes the addressing a mixture.
        orime::data_region region(clause, orime::copy(q, orime::soa{}));
        INFO(orime::layout_of(p).name);
        orime::loop(length).with(p, q, int64_t{0}).run(meet_at_run_time);
        orime::loop(length).with(p, p, int64_t{0}).run(meet_at_run_time);
        region.close();
        for (quad* other : {expected_q.data(), expected_p.data()})
            for (int64_t i = 0; i < length; ++i) meet_at_run_time(i, expected_p.data(), other, 0);
        CHECK_FIELDS(p, expected_p);
        CHECK_FIELDS(q, expected_q);
    }
}

TEST_CASE("loads of neighbours in memory do not pass a store between them") {
    std::vector<vec2<double>> pairs;
    reals expected;
    for (const double first : counting<double>(length)) {
        pairs.push_back({first, -1});
        expected.push_back(4 * first);
    }
    orime::array<vec2<double>, orime::aos> p(pairs);
    orime::array<double> out(length);
    orime::loop(length).with(p, out, int64_t{0}).run(load_neighbours);
    CHECK_SAME(out.to_vector(), expected);

    orime::array<double, orime::order<1, 0>, 2> m(orime::shape(2 * length, 2));
    for (size_t i = 0; i < pairs.size(); ++i) m.write()[4 * i] = pairs[i].x;
    orime::loop(length).with(m, out, int64_t{0}).run(load_across_rows);
    CHECK_SAME(out.to_vector(), expected);
}

TEST_CASE("a gather of fields that are never written stays vectorised") {
    using namespace orime::detail;
    const auto pull = [](auto i, auto p, auto j) { p[i].c += p[j].a - p[i].a, p[i].d += p[j].b - p[i].b; };
    const kernel_code& code = loop_kernel<std::remove_const_t<decltype(pull)>, index_space<1, false>,
                                          array_adapter<quad, 1, orime::aos>, value_adapter<int64_t>>::code;
    CHECK(choose_native_variants(traced_kernel(code), false).why_scalar.empty());
}

TEST_CASE("a complex product of interleaved fields is not fused") {
    std::vector<vec2<double>> expected = random_records<vec2<double>>(length, 4);
    const std::vector<vec2<double>> factors = random_records<vec2<double>>(length, 5);
    orime::array<vec2<double>, orime::aos> z(expected);
    const orime::array<vec2<double>, orime::aos> w(factors);
    orime::loop(length).with(z, w).run(complex_product);
    const auto rounded = [](double product) {
        const volatile double kept = product;
        return double{kept};
    };
    for (size_t i = 0; i < expected.size(); ++i) {
        const auto [x, y] = expected[i];
        expected[i] = {rounded(x * factors[i].x) - rounded(y * factors[i].y),
                       rounded(x * factors[i].y) + rounded(y * factors[i].x)};
    }
    CHECK_FIELDS(z.to_vector(), expected);
}

TEST_CASE("two dimensions are indexed alike under every layout, in the whole and in some rows") {
    constexpr int64_t rows = 7;
    constexpr int64_t columns = 13;
    std::vector<padded> data = random_records<padded>(rows * columns, 6);
    std::vector<padded> expected = data;
    const auto whole = orime::shaped(data, rows, columns);
    const auto mark = [&](int64_t first, int64_t height) {
        const auto part =
            std::span(data).subspan(static_cast<size_t>(first * columns)).first(static_cast<size_t>(height * columns));
        orime::loop(height, columns).with(orime::shaped(part, height, columns)).run([](auto i, auto j, auto m) {
            m(i, j).d += orime::cast<double>(m(i, j).s * i - j * m.extent(0));
        });
        for (int64_t k = 0; k < height * columns; ++k) {
            padded& next = expected[static_cast<size_t>(first * columns + k)];
            const int64_t change = next.s * (k / columns) - k % columns * height;
            next.d += static_cast<double>(change);
        }
    };
    for (const auto& clause : {orime::copy(whole), orime::copy(whole, orime::soa{}),
                               orime::copy(whole, orime::order<1, 0>{}), orime::copy(whole, tiled{})}) {
        orime::data_region region(clause);
        const std::string name = orime::layout_of(whole).name;
        INFO(name);
        mark(0, rows);
        mark(3, 2);
        CHECK(orime::layout_of(whole).name == name);
        region.close();
        CHECK_FIELDS(data, expected);
    }
}
