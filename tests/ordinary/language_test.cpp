// The C++ that an ordinary kernel may hold: control flow, numbers, functions and the standard library.
#include "tests/ordinary/support.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstring>
#include <optional>
#include <tuple>

namespace ordinary_test {
namespace {

enum class phase : std::uint8_t { solid, liquid, gas };

struct flags {
    unsigned low : 3;
    int middle : 9;
    unsigned high : 12;
};

struct point {
    float x, y;

    point operator+(const point& other) const { return {x + other.x, y + other.y}; }
    point& operator*=(float factor) { return *this = {x * factor, y * factor}; }
};

template <int Power>
double power_of(double x) {
    if constexpr (Power == 0)
        return 1;
    else
        return x * power_of<Power - 1>(x);
}

void split(double x, int& whole, double& rest) {
    whole = static_cast<int>(x);
    rest = x - whole;
}

double halve(double x) { return x / 2; }
double apply(double (*function)(double), double x) { return function(x); }

} // namespace

TEST_CASE("an ordinary kernel has all of C++'s structured control flow") {
    const reals x = random_numbers(1).doubles(n);
    CHECK_AS_ON_HOST([&](int i) {
        double sum = 0;
        for (int j = 0; j < i; ++j) {
            if (j % 3 == 0 || (x[j] < 0 && j > 7)) continue;
            int k = j;
            do {
                if (x[k] > 1e5) return -sum;
                if (k % 11 == 0) break;
                sum += x[k];
            } while (--k > j - 4 && k >= 0);
            while (true) {
                if (++k % 5 == 0) goto next;
                if (k > 150) goto done;
                sum *= 0.75;
            }
        next:;
        }
        sum += 1;
    done:
        switch (i % 9) {
        case 0: sum += 2; [[fallthrough]];
        case 1:
        case 5: sum *= 3; break;
        case 7: return 0.0;
        default: sum = i % 2 == 0 ? -sum : x[i];
        }
        return sum;
    });
}

TEST_CASE("a loop that counts leaves its counter where C++ leaves it") {
    const std::vector<int> bounds{0, 3, 3, 1, 40, 7};
    int stride = 3;
    CHECK_AS_ON_HOST([&](int i) {
        uint64_t hash = 0;
        const auto note = [&](auto value) { hash = hash * 31 + static_cast<uint64_t>(value); };
        int k = bounds[i % 5];
        for (; k < bounds[i % 5 + 1]; k += stride) note(k);
        note(k);
        for (k = i; k >= 2; k -= 7) note(k);
        note(k);
        for (k = i; k <= 30; ++k) note(k);
        for (size_t j = static_cast<size_t>(i) - 2; j < 5; ++j) note(j);
        for (unsigned j = 0U - static_cast<unsigned>(i % 4); j != 3; ++j) note(j);
        for (auto j = static_cast<std::uint8_t>(i + 200); j != 9; ++j) note(j);
        int a = 0, b = 1;
        for (k = 0; k < i % 20; ++k) std::swap(a += b, b);
        note(a);
        return hash;
    });
}

TEST_CASE("a loop reads its bound again if the body may change it") {
    std::vector<int> limits(n, 9);
    CHECK(changes_as_on_host(limits, [&](int i) {
        for (int k = 0; k < limits[i]; ++k) limits[i] -= k == i % 4 ? 5 : 0;
    }));
}

TEST_CASE("integers of every width wrap, shift and convert as on the host") {
    CHECK_AS_ON_HOST([](int i) {
        const auto a = static_cast<std::int8_t>(i * 37);
        const auto b = static_cast<std::uint16_t>(i * 4099);
        const unsigned c = 0x9e3779b9U * static_cast<unsigned>(i);
        const auto d = static_cast<int64_t>(c * 0x2545f4914f6cdd1dUL);
        flags packed{c & 7, a, c >> 20};
        packed.middle -= i % 5;
        const auto state = static_cast<phase>(i % 3);
        return static_cast<uint64_t>(a / 3 + a % 5 + (a >> 2) + (b >> 3) + packed.middle + packed.high +
                                     (state == phase::gas)) ^
               (c / 7U) ^
               static_cast<uint64_t>((d >> 9) + d % 1000 + static_cast<int64_t>(static_cast<float>(c)) +
                                     static_cast<std::int16_t>(0.5 * a)) ^
               static_cast<uint64_t>(std::popcount(c) + std::countl_zero(c) + std::abs(a)) ^ std::rotl(c, i) ^
               std::bit_cast<uint64_t>(1.0 * b);
    });
}

TEST_CASE("a kernel calls functions, templates, lambdas and operators, in this file and in another") {
    const auto scaled = [factor = 1.5](auto value) { return factor * value; };
    const auto kernel = [&](int i) {
        point p{static_cast<float>(i), 2};
        (p = p + point{1, p.x}) *= 0.3F;
        int whole = 0;
        double rest = 0;
        split(power_of<3>(p.y), whole, rest);
        return scaled(whole) + apply(halve, rest) + defined_elsewhere(p.x, i % 6);
    };
    CHECK_AS_ON_HOST(kernel);
    gain_elsewhere += 1;
    CHECK_AS_ON_HOST(kernel);
}

TEST_CASE("a kernel has local arrays, tables and pointers into them") {
    static constexpr std::array<double, 5> weights{0.1, -0.4, infinity, 1e-300, 2};
    const reals x = random_numbers(2).doubles(n);
    CHECK_AS_ON_HOST([&](int i) {
        constexpr short offsets[2][3] = {{-1, 0, 1}, {5, -7, 9}};
        double window[40] = {};
        point corners[3] = {{1, 2}, {3, 4}, {5, 6}};
        for (double* p = window + i % 7; p < window + 40; p += 3) *p = x[(p - window + i) % n];
        corners[i % 3] = corners[(i + 1) % 3] + corners[0];
        const double* chosen = i % 4 == 0   ? &x[i]
                               : i % 4 == 1 ? &window[i % 40]
                               : i % 4 == 2 ? &weights[i % 5]
                                            : nullptr;
        unsigned char bytes[8];
        std::memcpy(bytes, &x[i], sizeof bytes);
        return (chosen != nullptr ? *chosen : -1) + offsets[i % 2][i % 3] + corners[i / 3 % 3].y + bytes[i % 8];
    });
}

TEST_CASE("a kernel uses the parts of the standard library that allocate nothing") {
    reals x = random_numbers(3).doubles(n);
    reals sorted = x;
    std::ranges::sort(sorted);
    CHECK_AS_ON_HOST([&](int i) {
        std::array<double, 4> near{x[i], x[n - 1 - i], 0.5, -2};
        std::swap(near[0], near[i % 4]);
        const auto [least, most] = std::minmax(near[0], near[1]);
        const std::tuple<int, double> both{i, std::clamp(x[i], -1.0, 1.0)};
        const std::optional<double> maybe = i % 2 == 0 ? std::optional(x[i]) : std::nullopt;
        const auto place = std::lower_bound(sorted.begin(), sorted.end(), x[i]) - sorted.begin();
        double sum = std::accumulate(x.begin(), x.begin() + i, 0.0) + *std::max_element(near.begin(), near.end());
        for (const double each : near) sum += each;
        return sum + most - least + std::get<1>(both) + maybe.value_or(3) + static_cast<double>(place) +
               std::min({x[i], x[0], 1.0});
    });
    std::vector<std::complex<double>> z(n, {1, -2});
    CHECK(changes_as_on_host(
        z, [&](int i) { z[i] = z[i] * std::complex(x[i], 0.5) + std::conj(z[i]) + std::norm(z[i]); }));
}

TEST_CASE("the exact functions of <cmath> give the host's bits, and the others give Orime's") {
    const reals x = random_numbers(4).doubles(n);
    CHECK_AS_ON_HOST([&](int i) {
        int exponent = 0;
        const double fraction = std::frexp(x[i], &exponent);
        return std::sqrt(std::fabs(x[i])) + std::floor(x[i]) + std::fmax(x[i], not_a_number) + std::fmod(x[i], 0.3) +
               std::pow(x[i], 2) + std::ldexp(fraction, exponent % 5) + static_cast<double>(std::lround(x[i])) +
               std::isfinite(x[i] * 1e305) + std::signbit(x[i]);
    });
    reals found(n), expected(n);
    orime::loop(n).run(
        [&](int i) { found[i] = std::exp(x[i] * 1e-6) + std::sin(x[i]) + std::log(static_cast<float>(i + 1)); });
    for (int i = 0; i < n; ++i)
        expected[i] = orime::exp(x[i] * 1e-6) + orime::sin(x[i]) + orime::log(static_cast<float>(i + 1));
    CHECK_SAME(found, expected);
}

} // namespace ordinary_test
