// Every operator gives the type and the value that it has in C++.
#include "table.hpp"

// Mixing signs and narrowing are what these tests are about.
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"

using namespace core_test;

namespace {

/// Runs as it is on plain numbers, where it involves nothing of Orime's.
template <class A, class B>
void apply_operators(const A& a, const B& b, auto& put) {
    using left = orime::value_t<A>;
    using right = orime::value_t<B>;
    put(a + b), put(a - b), put(a * b), put(a / b), put(-a), put(+a), put(!a);
    put((a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b) + 16 * (a == b)), put(a != b);
    if constexpr (std::integral<left> && std::integral<right>)
        put(a % b), put(a & b), put(a | b), put(a ^ b), put(~a), put(a << (b & 15)), put(a >> (b & 15));
}

void apply_assignments(auto a, const auto& b, auto& put) {
    put(a += b), put(a -= 3), put(a /= b), put(a *= b), put(++a), put(a++), put(--a), put(a--), put(a);
    if constexpr (std::integral<orime::value_t<decltype(a)>>)
        put(a ^= b), put(a |= 9), put(a <<= 3), put(a >>= 1), put(a &= ~b), put(a %= b);
}

/// Small enough that no signed product with a number below 128 overflows.
template <class T>
T tame(uint64_t bits) {
    const auto value = static_cast<T>(bits);
    return static_cast<T>(sizeof(T) >= 4 && std::is_signed_v<T> ? value / 256 : sizeof(T) == 2 ? value / 4 : value);
}

template <class T>
std::vector<T> operands(size_t count) {
    random_numbers random(sizeof(T));
    std::vector<T> values(count);
    for (size_t i = 0; i < count; ++i) values[i] = tame<T>(i % 3 == 0 ? i / 3 - 10 : random.bits());
    return values;
}

constexpr size_t items = 203;

} // namespace

TEST_CASE("integer operators promote and convert as in C++") {
    constexpr auto apply = [](auto i, auto& put, const auto& small, const auto& i8, const auto& u8, const auto& i16,
                              const auto& u16, const auto& i32, const auto& u32, const auto& i64, const auto& u64) {
        apply_operators(i8[i], small[i], put);
        apply_operators(u8[i], i16[i] | 1, put);
        apply_operators(u16[i], small[i], put);
        apply_operators(i32[i], u32[i] | 1, put);
        apply_operators(u32[i], small[i], put);
        apply_operators(i64[i], small[i], put);
        apply_operators(small[i], u64[i] | 1, put);
        apply_assignments(u8[i], small[i], put);
        apply_assignments(i64[i], small[i], put);
        put(7 - i32[i]), put(1U << (u8[i] & 31)), put(u64[i] >> (u8[i] & 63)), put(-100 / small[i]), put('a' < i8[i]);
    };
    std::vector<signed char> small(items);
    for (size_t i = 0; i < items; ++i) small[i] = static_cast<signed char>(i == 100 ? 1 : i - 100);
    const auto i8 = operands<char>(items);
    const auto u8 = operands<unsigned char>(items);
    const auto i16 = operands<short>(items);
    const auto u16 = operands<unsigned short>(items);
    const auto i32 = operands<int>(items);
    const auto u32 = operands<unsigned>(items);
    const auto i64 = operands<long long>(items);
    const auto u64 = operands<uint64_t>(items);

    table results(items, [&](size_t i, table& put) { apply(i, put, small, i8, u8, i16, u16, i32, u32, i64, u64); });
    orime::loop(items)
        .with(results.cells(), small, i8, u8, i16, u16, i32, u32, i64, u64)
        .run([](auto i, auto cells, auto... inputs) {
            column put(i, cells);
            decltype(apply){}(i, put, inputs...);
        });
    results.check();
}

TEST_CASE("floating-point operators round once each, and keep denormals, infinities and signed zeros") {
    constexpr auto apply = [](auto i, auto& put, const auto& x, const auto& y, const auto& f, const auto& g,
                              const auto& n) {
        apply_operators(x[i], y[i], put);
        apply_operators(f[i], g[i], put);
        apply_operators(f[i], y[i], put);
        apply_operators(n[i], g[i], put);
        apply_assignments(f[i], y[i], put);
        // What an optimiser would like to fuse, or to simplify.
        put(x[i] * y[i] + x[i]), put(f[i] * g[i] - f[i]), put(x[i] / 3), put(f[i] / 10), put(x[i] + y[i] - y[i]);
        put(x[i] + 0.0), put(0.0 - x[i]), put(x[i] * 0), put(f[i] * 0.1);
    };
    reals x = random_numbers(8).doubles(items);
    reals y = random_numbers(9).doubles(items);
    const reals special = {0.0, -0.0, 1.0, -3.0, 5e-324, 1e-310, 1e-40, 1e-22, 3e38, infinity, -infinity, not_a_number};
    for (size_t i = 0; i < special.size() * special.size(); ++i) {
        x[i] = special[i / special.size()];
        y[i] = special[i % special.size()];
    }
    const std::vector<float> f(x.begin(), x.end());
    const std::vector<float> g(y.begin(), y.end());
    const auto n = operands<uint64_t>(items);

    table results(items, [&](size_t i, table& put) { apply(i, put, x, y, f, g, n); });
    orime::loop(items).with(results.cells(), x, y, f, g, n).run([](auto i, auto cells, auto... inputs) {
        column put(i, cells);
        decltype(apply){}(i, put, inputs...);
    });
    results.check();
}

TEST_CASE("conditions combine, count as 0 or 1, and live in memory") {
    constexpr auto apply = [](const auto& p, const auto& q, auto& put) {
        put(p & q), put(p | q), put(p ^ q), put(!p), put(p == q), put(p + q), put(-p), put(p * 2.5), put(p & !q);
        auto flag = p;
        put(flag |= q), put(flag &= p), put(flag = 2 * q), put(flag = 0.5 * p);
    };
    const bool first[] = {false, false, true, true};
    bool second[] = {false, true, false, true};
    table results(4, [&](size_t i, table& put) { apply(first[i], second[i], put); });
    orime::loop(4).with(results.cells(), first, second).run([](auto i, auto cells, auto p, auto q) {
        column put(i, cells);
        decltype(apply){}(p[i], q[i], put);
        q[i] = 256 * p[i];
    });
    results.check();
    CHECK(std::memcmp(first, second, sizeof first) == 0);
}

TEST_CASE("numbers of every size arrive unchanged, by value and as scalars") {
    constexpr auto pass = [](auto i, auto cells, auto... values) {
        column put(i, cells);
        (put(values), ...);
    };
    const auto check = [&](auto... values) {
        table results(2, [&](size_t, table& put) { (put(values), ...), (put(values), ...); });
        orime::loop(2).with(results.cells(), values..., orime::scalar(values)...).run(pass);
        results.check();
    };
    check(char{3}, 2.5, short{-7}, 11, true, -0.0F, std::int8_t{-128}, UINT64_MAX, std::uint8_t{255}, INT64_MIN,
          std::uint16_t{65535}, UINT32_MAX, false, 5e-324);
}
