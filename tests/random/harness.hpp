// What the kernels that generate.py writes stand on: their data, and a list of them for main.cpp.
#pragma once

#include <orime/orime.hpp>

#include <vector>

namespace random_test {

using i8 = std::int8_t;
using u8 = std::uint8_t;
using i16 = std::int16_t;
using u16 = std::uint16_t;
using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;

struct item {
    double x, y;
    float u, v;
    i32 k;
    u8 c;
    i64 m;
    i16 s;
    float row[3];
};

} // namespace random_test

ORIME_RECORD(random_test::item, x, y, u, v, k, c, m, s, row);

namespace random_test {

/// The sign and the payload of a NaN are not promised, so they must not reach other values.
inline constexpr auto no_nan = [](auto x) { return orime::select(orime::isnan(x), orime::value_t<decltype(x)>{2}, x); };
/// One huge term would hide the others' bits in a sum.
inline constexpr auto tame = [](auto x) {
    return orime::select(orime::abs(x) < 1e6F, x, orime::value_t<decltype(x)>{1});
};
inline constexpr auto fingerprint = [](auto x) {
    if constexpr (std::floating_point<orime::value_t<decltype(x)>>)
        return orime::bit_cast<i64>(orime::cast<double>(no_nan(x)));
    else
        return orime::cast<i64>(x);
};

using outcome_bits = std::vector<i64>;

struct trial {
    trial(int own_seed, outcome_bits (*own_run)(const orime::device&));

    int seed;
    outcome_bits (*run)(const orime::device&);
};

/// Mostly ordinary numbers, with some of every troublesome kind.
std::vector<item> random_items(int seed, i64 count);
std::vector<double> random_pairs(int seed, i64 count);
outcome_bits bits_of(std::span<const item> items, std::span<const double> pairs, std::span<const i64> counts);

template <class InLayout, class OutLayout>
struct arrays {
    [[gnu::noinline]] arrays(int seed, i64 count)
        : in(random_items(seed, count)), out(random_items(~seed, count)), pairs(random_pairs(seed, count)) {}

    template <class T>
    std::vector<T>& sums() {
        auto& chosen = std::get<std::vector<T>>(all_sums);
        chosen.resize(static_cast<std::size_t>(in.size()));
        return chosen;
    }

    template <class... Results>
    [[gnu::noinline]] outcome_bits outcome(const Results&... results) {
        outcome_bits bits = bits_of(out.read(), pairs.read(), counts.read());
        std::apply([&](const auto&... rows) { (append(bits, rows), ...); }, all_sums);
        (append(bits, results), ...);
        return bits;
    }

    orime::array<item, InLayout> in;
    orime::array<item, OutLayout> out;
    orime::array<double> pairs;
    orime::array<i64> counts{16};
    std::tuple<std::vector<float>, std::vector<double>, std::vector<u32>, std::vector<u64>, std::vector<i64>> all_sums;

private:
    template <class T>
    static void append(outcome_bits& bits, const T& result) {
        if constexpr (std::is_arithmetic_v<T>)
            bits.push_back(fingerprint(result));
        else if constexpr (requires { result.begin(); })
            for (const auto number : result) append(bits, number);
        else if constexpr (requires { result.get(); })
            append(bits, result.get());
        else if constexpr (requires { result.index; })
            append(bits, result.value), append(bits, result.index);
        else
            std::apply([&](const auto&... parts) { (append(bits, parts), ...); }, result);
    }
};

} // namespace random_test
