// Local arrays, constant tables and short vectors.
#include "support.hpp"

using namespace core_test;

namespace {

constexpr std::array<double, 4> weights{0.25, -0.0, infinity, 1e-310};
constexpr signed char steps[] = {-3, 0, 100};
std::array<int, 2> changing{1, 2};

} // namespace

TEST_CASE("each iteration has a local array of its own, which starts as zeros") {
    integers out(500);
    orime::loop(out.size()).with(out).run([](auto i, auto out) {
        for (auto pass : orime::range(0, i % 3)) {
            auto digits = orime::local_array<int, 2, 10>(i);
            auto rest = orime::local(i, i);
            orime::repeat_while([&] { return rest > 0; }, [&] { digits(pass, rest % 10) += 1, rest /= 10; });
            out[i] += digits(0, 1) + 10 * digits(1, 2);
        }
    });
    integers expected(out.size());
    for (size_t i = 0; i < out.size(); ++i) {
        const std::string text = std::to_string(i);
        expected[i] = (i % 3 > 0) * std::ranges::count(text, '1') + (i % 3 > 1) * 10 * std::ranges::count(text, '2');
    }
    CHECK_SAME(out, expected);
}

TEST_CASE("items that run in one vector do not share a local array with constant subscripts") {
    const auto check_length = []<int Length>(std::integral_constant<int, Length>) {
        constexpr int items = 301;
        integers out(items);
        orime::loop(items).with(out).run([](auto i, auto out) {
            auto own = orime::local_array<int64_t, Length>(i);
            for (int k = 0; k < Length; ++k) orime::when((i >> (k % 7) & 1) != 0, [&] { own[k] = i + k; });
            out[i] = own[0] + 1000 * own[Length - 1];
        });
        constexpr int last = Length - 1;
        integers expected(items);
        for (int i = 0; i < items; ++i) expected[i] = (i & 1) * i + 1000 * (i >> (last % 7) & 1) * (i + last);
        CHECK_SAME(out, expected);
    };
    check_length(std::integral_constant<int, 3>{});
    check_length(std::integral_constant<int, 40>{}); // The compiler does not unroll this many.
}

TEST_CASE("a table keeps every bit") {
    reals looked_up(12);
    integers stepped(12);
    orime::loop(12).with(looked_up, stepped).run([](auto i, auto looked_up, auto stepped) {
        const auto weight = orime::table(i, weights);
        looked_up[i] = weight[i % weight.size()];
        orime::when(i > 0, [&] { stepped[i] = orime::table(i, steps)[i % 3] + orime::table(i, steps)[0]; });
    });
    for (size_t i = 0; i < 12; ++i) {
        CHECK(bits_of(looked_up[i]) == bits_of(weights[i % 4]));
        CHECK(stepped[i] == (i > 0 ? steps[i % 3] - 3 : 0));
    }
}

TEST_CASE("a table that changes is seen") {
    integers out(2);
    const auto look_up = [&] {
        orime::loop(2).with(out).run([](auto i, auto out) { out[i] = orime::table(i, changing)[i]; });
    };
    look_up();
    changing[1] = 3;
    look_up();
    CHECK(out[1] == 3);
}

TEST_CASE("short vectors have arithmetic, from any place in the user's memory") {
    using float4 = orime::vec4<float>;
    using double2 = orime::vec2<double>;
    std::vector<float4> a(9, {1, 2, 3, 4});
    orime::array<double2> b(std::vector<double2>(8, {0.5, -1}));
    const orime::data_region region(orime::copy(a));
    orime::loop(8).with(std::span(a).subspan(1), b, float4{10, 20, 30, 40}).run([](auto i, auto a, auto b, auto shift) {
        auto sum = 2 * a[i] + shift;
        sum -= a[i] * 0.25;
        a[i] = sum * a[i];
        b[i] += b[i] * (2 * i) / 2;
    });
    orime::update_host(a);
    CHECK(a[0].w == 4);
    CHECK(a[8].x == 11.75);
    CHECK(a[8].w == 188);
    CHECK(b.read()[7].x == 4);
    CHECK(b.read()[7].y == -8);
}

TEST_CASE("a table is refused in the function that combines results") {
    const auto combine = [](auto a, auto b) { return a + b * orime::table(a, steps)[0]; };
    CHECK_ERROR(kernel_error, "combines two results", orime::loop(2).reduce(0, combine, [](auto i) { return i; }));
}
