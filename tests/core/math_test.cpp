// The exact maths functions, conversions and literals.
#include "table.hpp"

#include <algorithm>
#include <clocale>
#include <cmath>

using namespace core_test;

namespace {

/// Halves, the ends of every integer type and their neighbours, and the ends of float and double.
reals awkward_numbers() {
    reals values = random_numbers(10).doubles(100);
    reals edges = {0.0, 0.3, 0.5, 1.5, 2.5, 5e-324, 1e-310, 1e-45, 1e-40, 3e38, 1e300, infinity, not_a_number};
    for (const int power : {0, 7, 8, 15, 16, 22, 23, 24, 31, 32, 51, 52, 53, 63, 64})
        for (const double offset : {-1.0, -0.5, 0.0, 0.5, 1.0}) edges.push_back(std::ldexp(1.0, power) + offset);
    for (const double edge : edges)
        for (const double near :
             {edge, std::nextafter(edge, 0.0), static_cast<double>(std::nextafter(static_cast<float>(edge), 0.0F))})
            values.insert(values.end(), {near, -near});
    return values;
}

/// Through a pointer, so that the C library computes it, and not the code that the compiler gives a kernel too.
template <class T>
T by_library(T (*function)(T), T x) {
    T (*const volatile hidden)(T) = function;
    return hidden(x);
}

template <class T>
void expect_functions(T x, T y, T z, table& put) {
    put(by_library(std::sqrt, x)), put(by_library(std::floor, x)), put(by_library(std::ceil, x));
    put(by_library(std::trunc, x)), put(by_library(std::round, x)), put(by_library(std::rint, x));
    put(std::abs(x)), put(std::fma(x, y, z)), put(std::fma(x, y, -(x * y)));
    put(std::copysign(x, std::isnan(y) ? T{1} : y));
    put(std::min(x, y)), put(std::max(x, y)), put(std::min(x, -x)), put(std::max(x, -x));
    put(std::clamp(x, T{-1}, T{2})), put(std::isnan(x)), put(std::isinf(x)), put(std::isfinite(x));
}

void apply_functions(auto x, auto y, auto z, auto& put) {
    put(orime::sqrt(x)), put(orime::floor(x)), put(orime::ceil(x));
    put(orime::trunc(x)), put(orime::round(x)), put(orime::rint(x));
    put(orime::abs(x)), put(orime::fma(x, y, z)), put(orime::fma(x, y, -(x * y)));
    put(orime::copysign(x, orime::select(orime::isnan(y), 1.0F, y))); // The sign of a NaN is not promised.
    put(orime::min(x, y)), put(orime::max(x, y)), put(orime::min(x, -x)), put(orime::max(x, -x));
    put(orime::clamp(x, -1.0F, 2.0F)), put(orime::isnan(x)), put(orime::isinf(x)), put(orime::isfinite(x));
}

template <class T>
T saturated(long double x) {
    using limits = std::numeric_limits<T>;
    if (std::isnan(x)) return 0;
    if (x <= static_cast<long double>(limits::min())) return limits::min();
    return x >= static_cast<long double>(limits::max()) ? limits::max() : static_cast<T>(x);
}

template <class... Ts>
struct integer_types {
    static void expect(long double x, table& put) { (put(saturated<Ts>(x)), ...); }
    static void apply(const auto& x, auto& put) { (put(orime::cast<Ts>(x)), ...); }
};
using all_integers = integer_types<std::int8_t, std::uint8_t, short, std::uint16_t, int, unsigned, int64_t, uint64_t>;

/// Each literal becomes a kernel value, and so is printed.
void apply_literals(const auto& i, auto& put) {
    const auto all = [&](auto... literals) { (put(orime::local(i, literals)), ...); };
    all(0.1, 1.0 / 3, -0.0, 5e-324, -2.2250738585072009e-308, 1.7976931348623157e308, infinity, -infinity, not_a_number,
        1234567.5);
    all(0.1F, -0.0F, 1e-45F, -1.1754942e-38F, 3.4028235e38F, -std::numeric_limits<float>::infinity(),
        std::numeric_limits<float>::quiet_NaN());
    all(INT32_MIN, INT32_MAX, UINT32_MAX, INT64_MIN, INT64_MAX, UINT64_MAX, -1, int64_t{-1}, short{-32768},
        std::int8_t{-128}, std::uint8_t{200}, true, 1234567);
}

} // namespace

TEST_CASE("maths functions equal the C library's") {
    const reals x = awkward_numbers();
    const auto other = [](auto i, auto count) { return (i * 7 + 3) % count; };
    table results(x.size(), [&](size_t i, table& put) {
        const double y = x[other(i, x.size())];
        const double z = x[x.size() - 1 - i];
        expect_functions(x[i], y, z, put);
        expect_functions(static_cast<float>(x[i]), static_cast<float>(y), static_cast<float>(z), put);
    });
    reals y;
    for (size_t i = 0; i < x.size(); ++i) y.push_back(x[other(i, x.size())]);
    const reals z(x.rbegin(), x.rend());
    orime::loop(x.size()).with(results.cells(), x, y, z).run([](auto i, auto cells, auto a, auto b, auto c) {
        column put(i, cells);
        apply_functions(a[i], b[i], c[i], put);
        apply_functions(orime::cast<float>(a[i]), orime::cast<float>(b[i]), orime::cast<float>(c[i]), put);
    });
    results.check();
}

TEST_CASE("a cast from floating point saturates, and NaN gives zero") {
    const reals x = awkward_numbers();
    table results(x.size(), [&](size_t i, table& put) {
        all_integers::expect(x[i], put);
        all_integers::expect(static_cast<float>(x[i]), put);
        put(x[i] != 0);
    });
    orime::loop(x.size()).with(results.cells(), x).run([](auto i, auto cells, auto a) {
        column put(i, cells);
        all_integers::apply(a[i], put);
        all_integers::apply(orime::cast<float>(a[i]), put);
        put(orime::cast<bool>(a[i]));
    });
    results.check();
}

TEST_CASE("integers convert, keep their bits and enter functions as in C++") {
    random_numbers random(11);
    // Rounding this through a double would give the float below.
    integers n = {0, -1, INT64_MAX, INT64_MIN + 1, (int64_t{1} << 60) + (int64_t{1} << 36) + 1, 1 << 24 | 1};
    while (n.size() < 300) n.push_back(static_cast<int64_t>(random.bits()) >> random.between(0, 62));
    table results(n.size(), [&](size_t i, table& put) {
        const auto wide = static_cast<uint64_t>(n[i]);
        const auto word = static_cast<unsigned>(n[i]);
        const auto half = static_cast<short>(n[i]);
        put(wide), put(word), put(half), put(static_cast<std::int8_t>(n[i])), put(n[i] != 0);
        put(static_cast<float>(n[i])), put(static_cast<double>(n[i])), put(static_cast<float>(wide));
        put(static_cast<double>(wide)), put(static_cast<float>(word));
        put(std::bit_cast<double>(n[i])), put(std::bit_cast<float>(word)), put(std::bit_cast<int>(word));
        put(std::bit_cast<unsigned>(static_cast<float>(half))), put(std::bit_cast<int64_t>(static_cast<double>(half)));
        put(std::abs(n[i])), put(std::abs(half)), put(word), put(std::sqrt(word)), put(std::floor(half));
        put(std::min<int64_t>(n[i], 5)), put(std::max<double>(half, 0.5)), put(std::clamp<int>(half, -9, 9));
    });
    orime::loop(n.size()).with(results.cells(), n).run([](auto i, auto cells, auto a) {
        using namespace orime;
        column put(i, cells);
        const auto wide = cast<uint64_t>(a[i]);
        const auto word = cast<unsigned>(a[i]);
        const auto half = cast<short>(a[i]);
        put(wide), put(word), put(half), put(cast<std::int8_t>(a[i])), put(cast<bool>(a[i]));
        put(cast<float>(a[i])), put(cast<double>(a[i])), put(cast<float>(wide));
        put(cast<double>(wide)), put(cast<float>(word));
        put(bit_cast<double>(a[i])), put(bit_cast<float>(word)), put(bit_cast<int>(word));
        put(bit_cast<unsigned>(cast<float>(half))), put(bit_cast<int64_t>(cast<double>(half)));
        put(orime::abs(a[i])), put(orime::abs(half)), put(orime::abs(word)), put(orime::sqrt(word));
        put(orime::floor(half)), put(min(a[i], 5)), put(max(half, 0.5)), put(clamp(half, -9, 9));
    });
    results.check();
}

TEST_CASE("the limits of a kernel value's type are those of the plain type") {
    table results(1, [](size_t, table& put) { put(INT64_MAX), put(0x1p-23F), put(infinity); });
    orime::loop(1).with(results.cells(), 1.0F, 1.0).run([](auto i, auto cells, auto narrow, const auto wide) {
        column put(i, cells);
        put(std::numeric_limits<decltype(i)>::max());
        put(std::numeric_limits<decltype(narrow)>::epsilon());
        put(std::numeric_limits<decltype(wide)>::infinity());
    });
    results.check();
}

TEST_CASE("literals keep their bits, under a locale with a decimal comma where there is one") {
    const std::string before = std::setlocale(LC_NUMERIC, nullptr);
    for (const char* name : {"de_DE.UTF-8", "fr_FR.UTF-8"}) std::setlocale(LC_NUMERIC, name);
    table results(1, [](size_t i, table& put) { apply_literals(i, put); });
    orime::loop(1).with(results.cells()).run([](auto i, auto cells) {
        column put(i, cells);
        apply_literals(i, put);
    });
    std::setlocale(LC_NUMERIC, before.c_str());
    results.check();
}

TEST_CASE("a complex multiply on interleaved data is not fused") {
    const reals a = random_numbers(12).doubles(2002);
    const reals b = random_numbers(13).doubles(a.size());
    const auto product = [&](size_t j, size_t k) {
        const volatile double rounded = a[j] * b[k];
        return rounded;
    };
    reals expected;
    for (size_t k = 0; k < a.size(); k += 2)
        expected.insert(expected.end(), {product(k, k) - product(k + 1, k + 1), product(k, k + 1) + product(k + 1, k)});

    reals c(a.size());
    orime::loop(a.size() / 2).with(a, b, c).run([](auto i, auto x, auto y, auto z) {
        const auto real = x[2 * i] * y[2 * i] - x[2 * i + 1] * y[2 * i + 1];
        const auto imaginary = x[2 * i] * y[2 * i + 1] + x[2 * i + 1] * y[2 * i];
        z[2 * i] = real;
        z[2 * i + 1] = imaginary;
    });
    CHECK_SAME(c, expected);
}

TEST_CASE("min, max and clamp of mixed signs give the lesser and the greater number") {
    const std::vector<int> s{-5, 7, INT32_MIN, 0};
    const std::vector<unsigned> u{3, 3, UINT32_MAX, UINT32_MAX};
    integers least(8);
    std::vector<uint64_t> most(8);
    integers clamped(4);
    orime::loop(4)
        .with(s, u, UINT64_MAX, size_t{1}, least, most, clamped)
        .run([](auto i, auto s, auto u, auto huge, auto last, auto least, auto most, auto clamped) {
            least[i] = orime::min(s[i], u[i]), least[4 + i] = orime::min(huge, s[i]);
            most[i] = orime::max(u[i], s[i]), most[4 + i] = orime::max(s[i], last);
            clamped[i] = orime::clamp(i - 1, 0, last);
        });
    CHECK_SAME(least, {-5, 3, INT32_MIN, 0, -5, 7, INT32_MIN, 0});
    CHECK_SAME(most, {3, 7, UINT32_MAX, UINT32_MAX, 1, 7, 1, 1});
    CHECK_SAME(clamped, {0, 0, 1, 1});
}

TEST_CASE("fmod is exact, however far apart its operands are") {
    const reals special = {0.0,   -0.0,  1.0,   -3.0,    0.1,      5e-324,      3e-310,
                           1e-44, 7e-39, -3e38, 1.7e308, infinity, not_a_number};
    reals x = random_numbers(3).doubles(500);
    reals y = random_numbers(4).doubles(500);
    for (size_t i = 0; i < special.size() * special.size(); ++i) {
        x[i] = special[i / special.size()];
        y[i] = special[i % special.size()];
    }
    reals found(1000);
    orime::loop(500).with(x, y, found).run([](auto i, auto x, auto y, auto out) {
        out[2 * i] = orime::fmod(x[i], y[i]);
        out[2 * i + 1] = orime::fmod(orime::cast<float>(x[i]), orime::cast<float>(y[i]));
    });
    reals expected;
    for (size_t i = 0; i < x.size(); ++i)
        expected.insert(expected.end(),
                        {std::fmod(x[i], y[i]), std::fmod(static_cast<float>(x[i]), static_cast<float>(y[i]))});
    CHECK_SAME(found, expected);
}
