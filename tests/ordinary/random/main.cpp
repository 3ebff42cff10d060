// Runs each random ordinary kernel on the devices that the arguments name, and compares it with a plain loop.
#include "tests/ordinary/random/harness.hpp"

#include <fmt/format.h>

#include <random>

namespace random_ordinary {

unsigned global_mask = 0x5a5a5a5a;

namespace {

inputs make_inputs(int seed) {
    std::mt19937_64 bits(static_cast<std::uint64_t>(seed));
    const auto real = [&] {
        return static_cast<double>(static_cast<std::int64_t>(bits())) /
               std::ldexp(1.0, 50 + static_cast<int>(bits() % 16));
    };
    const auto single = [&] { return static_cast<float>(real()); };
    const auto any_body = [&] {
        return body{real(),
                    {single(), single(), single()},
                    static_cast<short>(bits()),
                    static_cast<unsigned char>(bits()),
                    static_cast<long>(bits())};
    };
    inputs made{.doubles = {},
                .floats = {},
                .ints = {},
                .bytes = {},
                .bodies = {},
                .table = {},
                .first = any_body(),
                .gain = real(),
                .level = static_cast<int>(bits() % 5)};
    for (unsigned short& next : made.table) next = static_cast<unsigned short>(bits());
    for (int k = 0; k < 2 * n; ++k) {
        made.doubles.push_back(real());
        made.floats.push_back(single());
        made.ints.push_back(static_cast<int>(bits()) >> bits() % 32);
        made.bytes.push_back(static_cast<signed char>(bits()));
        made.bodies.push_back(any_body());
    }
    return made;
}

std::vector<unsigned long> results_of(const random_case& kernel, const orime::device* where) {
    const inputs in = make_inputs(kernel.seed);
    outputs out{std::vector<unsigned long>(n), std::vector<double>(std::size_t{n} * row_length, 1), in.bodies};
    kernel.function(where, in, out);
    std::vector<unsigned long> all = out.hashes;
    std::ranges::transform(out.rows, std::back_inserter(all), bits_of);
    for (const body& next : out.bodies)
        all.insert(all.end(), {bits_of(next.mass), bits_of(next.v[0]), bits_of(next.v[1]), bits_of(next.v[2]),
                               static_cast<unsigned long>(next.tag), next.kind, static_cast<unsigned long>(next.id)});
    return all;
}

} // namespace
} // namespace random_ordinary

int main(int count, char** arguments) {
    using namespace random_ordinary;
    int failures = 0;
    for (const char* name : std::span(arguments + 1, arguments + count)) {
        const orime::device where(name);
        for (const random_case& kernel : cases) {
            try {
                if (results_of(kernel, &where) == results_of(kernel, nullptr)) continue;
                fmt::print("seed {} differs on {}\n", kernel.seed, name);
            } catch (const orime::error& reason) {
                fmt::print("seed {} fails on {}: {}\n", kernel.seed, name, reason.what());
            }
            ++failures;
        }
        fmt::print("{} kernels ran on {}\n", cases.size(), name);
    }
    return failures == 0 && count > 1 ? 0 : 1;
}
