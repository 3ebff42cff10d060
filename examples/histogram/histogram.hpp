// Counts how often each value of a byte occurs. The bytes come four to a word, since a GPU reads words faster.
#pragma once

#include <orime/orime.hpp>

#include <algorithm>

namespace histogram {

inline constexpr int bins = 256;
inline constexpr int words_per_gang = 1 << 16;

/// A gang has a lane for each bin. It counts in shared memory, where atomics are cheap, and adds to the totals once.
inline void count_bytes(const orime::array<std::uint32_t>& words, orime::array<std::uint32_t>& totals,
                        const orime::device& device) {
    const std::int64_t size = words.size();
    orime::loop(bins).named("clear").on(device).run([&](int bin) { totals[bin] = 0; });
    const auto parts = orime::loop(orime::range(0, size, words_per_gang)).gangs<bins>().on(device);
    parts.named("count_bytes").run([&](orime::gang gang, std::int64_t first) {
        auto counts = orime::shared<std::uint32_t, bins>(gang);
        const auto count = [&](std::uint32_t word) {
            for (int shift = 0; shift < 32; shift += 8) orime::atomic_add(counts[(word >> shift) & 255U], 1U);
        };
        // Whole rows, of a word for each lane, need no test of the bounds.
        const std::int64_t length = std::min<std::int64_t>(size - first, words_per_gang);
        const std::int64_t rows = length / bins;
        for (std::int64_t row = 0; row < rows; ++row)
            gang.each([&](int lane) { count(words[first + row * bins + lane]); });
        gang.each([&](int lane) {
            if (lane < length % bins) count(words[first + rows * bins + lane]);
        });
        gang.each([&](int lane) { orime::atomic_add(totals[lane], counts[lane]); });
    });
}

} // namespace histogram
