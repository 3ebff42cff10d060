// double_float: its accuracy against long double, and the same bits on the device as on the host.
#include "support.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace {

using namespace core_test;
using orime::double_float;
using pairs = std::vector<double_float>;

constexpr long double tolerance = 0x1p-44L;

long double exact(const double_float& x) { return static_cast<long double>(x.hi) + x.lo; }

bool same_bits(const double_float& a, const double_float& b) {
    return bits_of(a.hi) == bits_of(b.hi) && bits_of(a.lo) == bits_of(b.lo);
}

pairs random_pairs(uint64_t seed, size_t count) {
    const reals values = random_numbers(seed).doubles(count);
    return {values.begin(), values.end()};
}

/// Generic, so that it serves a kernel, double_float on the host, and long double.
template <class Root>
auto arithmetic(const auto& a, const auto& b, const Root& root) {
    return std::array{a + b, a - b, a * b, a / b, root(a)};
}
constexpr size_t operations = 5;
constexpr auto square_root = [](const auto& x) { return orime::sqrt(x); };

constexpr auto relations = [](const auto& a, const auto& b) {
    return (a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b) + 16 * (a == b) + 32 * (a != b);
};

/// The results for each pair of operands, which must have the host's bits.
pairs compute(const pairs& a, const pairs& b) {
    pairs results(operations * a.size());
    std::vector<int> order(a.size());
    orime::loop(a.size()).with(a, b, results, order).run([](auto i, auto a, auto b, auto results, auto order) {
        const auto all = arithmetic(a[i], b[i], square_root);
        for (size_t k = 0; k < operations; ++k) results[orime::cast<size_t>(i) * operations + k] = all[k];
        order[i] = relations(a[i], b[i]);
    });
    int differences = 0;
    for (size_t i = 0; i < a.size(); ++i) {
        const auto on_host = arithmetic(a[i], b[i], square_root);
        differences += !std::equal(on_host.begin(), on_host.end(), &results[i * operations], same_bits);
        differences += order[i] != relations(exact(a[i]), exact(b[i]));
    }
    CHECK(differences == 0);
    return results;
}

TEST_CASE("double_float keeps 44 bits, also where operands cancel") {
    pairs a = random_pairs(1, 20'000);
    pairs b = random_pairs(2, a.size());
    random_numbers random(3);
    for (size_t i = 0; i < a.size(); i += 2) {
        a[i] = orime::abs(a[i]);
        b[i] = a[i] * ((i % 4 == 0 ? 1 : -1) + std::ldexp(0.7, -static_cast<int>(random.between(1, 70))));
    }
    const pairs results = compute(a, b);
    std::array<long double, operations> worst{};
    for (size_t i = 0; i < a.size(); ++i) {
        const auto expected = arithmetic(exact(a[i]), exact(b[i]), [](long double x) { return std::sqrt(x); });
        for (size_t k = 0; k < operations; ++k) {
            const double_float found = results[i * operations + k];
            if (std::isnan(expected[k]) && std::isnan(found.hi)) continue;
            const long double error = exact(found) == expected[k] ? 0 : std::abs(exact(found) / expected[k] - 1);
            worst[k] = std::max(worst[k], error);
            REQUIRE(found.hi + found.lo == found.hi);
        }
    }
    for (const long double error : worst) CHECK(error < tolerance);
}

TEST_CASE("zeros, infinities, NaN, overflow and underflow of double_float are those of float") {
    using limits = std::numeric_limits<float>;
    std::vector<float> specials{0.0F, 1.0F, 4.0F, 0x1p-148F, 0x1p-100F, 0x1p126F, limits::infinity()};
    for (const float value : std::vector(specials)) specials.push_back(-value);
    specials.push_back(limits::quiet_NaN());
    pairs a;
    pairs b;
    for (const float left : specials)
        for (const float right : specials) a.emplace_back(left), b.emplace_back(right);

    const pairs results = compute(a, b);
    for (size_t i = 0; i < a.size(); ++i) {
        const auto expected = arithmetic(a[i].hi, b[i].hi, square_root);
        for (size_t k = 0; k < operations; ++k) {
            const double_float found = results[i * operations + k];
            CHECK(bits_of(found.hi) == bits_of(expected[k]));
            CHECK((std::isfinite(found.hi) || found.lo == 0));
        }
    }

    const double_float nearly_too_large(limits::max(), 0x1.8p102F);
    CHECK(exact(compute({nearly_too_large}, {double_float(0x1p102F)})[0]) == infinity);
    CHECK(exact(double_float(-1e39)) == -infinity);
}

TEST_CASE("double_float converts from and to doubles and integers") {
    reals values{-0.0,          0.1,    1 - 0x1p-40, 3 + 0x1p-40,   0x1p-40 - 3, 0x1p31 - 0.5, 0x1p31,    -0x1p31 - 1,
                 0x1p63 - 1024, 0x1p63, -0x1p63,     0x1p64 - 2048, 1e30,        infinity,     -infinity, not_a_number};
    random_numbers random(4);
    for (const double value : random.doubles(1000))
        values.push_back(std::ldexp(value, static_cast<int>(random.between(0, 44))));
    integers whole{0, -1, INT32_MAX, (int64_t{1} << 48) - 1, INT64_MAX, INT64_MIN};
    while (whole.size() < values.size()) whole.push_back(static_cast<int64_t>(random.bits()) >> random.between(0, 63));

    const size_t n = values.size();
    pairs made(2 * n);
    reals back(n);
    integers cut(3 * n);
    orime::loop(n).with(values, whole, made, back, cut).run([](auto i, auto x, auto k, auto made, auto back, auto cut) {
        const auto pair = orime::cast<double_float>(x[i]);
        made[2 * i] = pair;
        made[2 * i + 1] = k[i];
        back[i] = orime::cast<double>(pair);
        cut[3 * i] = orime::cast<int>(pair);
        cut[3 * i + 1] = orime::cast<int64_t>(pair);
        cut[3 * i + 2] = orime::cast<int64_t>(orime::cast<uint64_t>(pair));
    });

    const auto truncated = []<class T>(long double x, T) {
        using limits = std::numeric_limits<T>;
        return static_cast<int64_t>(
            static_cast<T>(std::isnan(x) ? 0 : std::clamp<long double>(x, limits::min(), limits::max())));
    };
    for (size_t i = 0; i < n; ++i) {
        CHECK(same_bits(made[2 * i], values[i]));
        CHECK(same_bits(made[2 * i + 1], whole[i]));
        CHECK((bits_of(back[i]) == bits_of(values[i]) || std::abs(back[i] / values[i] - 1) < 0x1p-48));
        CHECK(std::abs(exact(made[2 * i + 1]) - whole[i]) <= std::floor(std::abs(0x1p-48L * whole[i])));
        const long double held = exact(made[2 * i]);
        CHECK(cut[3 * i] == truncated(held, int{}));
        CHECK(cut[3 * i + 1] == truncated(held, int64_t{}));
        CHECK(cut[3 * i + 2] == truncated(held, uint64_t{}));
    }
    CHECK(std::signbit(back[0]));
}

struct tally {
    double_float amount;
    int count;
};
ORIME_RECORD(tally, amount, count);

TEST_CASE("reductions take a double_float as one number, also inside a record") {
    // All have one hi, so only lo decides the order. The least lo is not with the least hi, which comes last.
    pairs values = random_pairs(5, 20'003);
    for (double_float& value : values) value = 1 + value * 0x1p-48;
    values.push_back(0.5 + 0x1p-40);
    values.emplace_back(not_a_number);
    const orime::array<double_float, orime::soa> x(values);
    values.pop_back();

    const auto loop = orime::loop(x.size()).with(x);
    const std::tuple each(orime::op::sum, orime::op::min, orime::op::max);
    const auto contribution = [](auto i, auto x) {
        auto own = orime::local(i, tally{0, 1});
        own.amount += orime::select(orime::isnan(x[i]), 0, x[i] / 3);
        const auto number = orime::select(orime::isnan(x[i]), x[0], x[i]);
        return std::make_tuple(own, number, number);
    };
    const auto [total, least, most] = loop.reduce(each, contribution);
    long double expected = 0;
    for (const double_float& value : values) expected += exact(value) - 1;
    expected = (expected + static_cast<long double>(values.size())) / 3;
    CHECK(std::abs(exact(total.get().amount) / expected - 1) < tolerance);
    const auto on_cpu = loop.offload_if(false).reduce(each, contribution);
    CHECK(same_bits(total.get().amount, std::get<0>(on_cpu).get().amount));
    CHECK(total.get().count == x.size());
    CHECK(exact(least.get()) == 0.5 + 0x1p-40);
    CHECK(exact(most.get()) == exact(std::ranges::max(values, {}, exact)));

    orime::scalar<double_float> on_device = orime::sqrt(least * 2);
    on_device -= 1;
    CHECK(same_bits(on_device.get(), orime::sqrt(least.get() * 2) - 1));
    CHECK((least < most).get());
}

TEST_CASE("double_float is an argument, a variable and an element of a region") {
    pairs y(3);
    {
        const orime::data_region region(orime::copy(y, orime::soa{}));
        orime::loop(y.size()).with(double_float(0.1), y).run([](auto i, auto step, auto y) {
            auto sum = orime::local(i, double_float{});
            for (auto k : orime::range(0, 10 * (i + 1))) sum += orime::cast<float>(k) * step;
            y[i] += orime::clamp(-sum, -20.1, 0);
        });
    }
    const std::array expected{-4.5L, -19.0L, -20.1L};
    for (size_t i = 0; i < y.size(); ++i) CHECK(std::abs(exact(y[i]) / expected[i] - 1) < tolerance);
}

} // namespace
