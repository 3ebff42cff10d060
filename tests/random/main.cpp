// orime_random_kernels DEVICE...: runs each kernel on check, which compares its two forms, and then on those devices.
#include "tests/random/harness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace random_test {
namespace {

std::vector<const trial*>& trials() {
    static std::vector<const trial*> all;
    return all;
}

template <std::floating_point T>
T random_real(std::mt19937_64& random) {
    using limits = std::numeric_limits<T>;
    constexpr std::array<T, 10> troublesome{0,   limits::denorm_min(), limits::min(),      limits::max(),       0.5,
                                            2.5, 2147483648.0,         limits::infinity(), limits::quiet_NaN(), 1};
    const auto bits = static_cast<i64>(random());
    if (random() % 16 == 0) return (bits < 0 ? T{-1} : T{1}) * troublesome[random() % troublesome.size()];
    return std::ldexp(static_cast<T>(bits), static_cast<int>(random() % 12) - 66);
}

/// Gives whether they all agree with check.
bool compare(const trial& kernel, const std::vector<orime::device>& devices) try {
    const outcome_bits expected = kernel.run(orime::device("check"));
    bool agree = true;
    for (const orime::device& device : devices) {
        const outcome_bits found = kernel.run(device);
        const auto [theirs, ours] = std::ranges::mismatch(found, expected);
        if (theirs == found.end()) continue;
        fmt::print("seed {}: number {} is {:#x} on {}, and {:#x} on check\n", kernel.seed, theirs - found.begin(),
                   static_cast<u64>(*theirs), device.name(), static_cast<u64>(*ours));
        agree = false;
    }
    return agree;
} catch (const orime::error& failure) {
    fmt::print("seed {}: {}\n", kernel.seed, failure.what());
    return false;
}

} // namespace

trial::trial(int own_seed, outcome_bits (*own_run)(const orime::device&)) : seed(own_seed), run(own_run) {
    trials().push_back(this);
}

std::vector<item> random_items(int seed, i64 count) {
    std::mt19937_64 random(static_cast<u64>(seed));
    const auto integer = [&] {
        const auto bits = static_cast<i64>(random());
        return bits >> random() % 64;
    };
    std::vector<item> items(static_cast<std::size_t>(count));
    for (item& next : items)
        next = {random_real<double>(random),
                random_real<double>(random),
                random_real<float>(random),
                random_real<float>(random),
                static_cast<i32>(integer()),
                static_cast<u8>(random()),
                integer(),
                static_cast<i16>(integer()),
                {random_real<float>(random), random_real<float>(random), random_real<float>(random)}};
    return items;
}

std::vector<double> random_pairs(int seed, i64 count) {
    std::vector<double> pairs;
    for (const item& next : random_items(seed + 1, count)) pairs.insert(pairs.end(), {next.x, next.y});
    return pairs;
}

outcome_bits bits_of(std::span<const item> items, std::span<const double> pairs, std::span<const i64> counts) {
    outcome_bits bits;
    for (const item& next : items)
        bits.insert(bits.end(),
                    {fingerprint(next.x), fingerprint(next.y), fingerprint(next.u), fingerprint(next.v), next.k, next.c,
                     next.m, next.s, fingerprint(next.row[0]), fingerprint(next.row[1]), fingerprint(next.row[2])});
    std::ranges::transform(pairs, std::back_inserter(bits), fingerprint);
    bits.insert(bits.end(), counts.begin(), counts.end());
    return bits;
}

} // namespace random_test

int main(int argc, char** argv) try {
    using namespace random_test;
    std::vector<orime::device> devices;
    for (const char* name : std::span(argv + 1, argv + argc)) devices.emplace_back(name);
    const auto agreed = std::ranges::count_if(trials(), [&](const trial* kernel) { return compare(*kernel, devices); });
    fmt::print("{} of {} kernels gave the same bits everywhere\n", agreed, trials().size());
    return agreed > 0 && agreed == std::ssize(trials()) ? 0 : 1;
} catch (const std::exception& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    return 1;
}
