// Counts how often each value of a byte occurs. The bytes come four to a word, since a GPU reads words faster.
#pragma once

#include <orime/orime.hpp>

namespace histogram {

inline constexpr int bins = 256;
inline constexpr int words_per_gang = 1 << 16;

void count(auto& counts, auto word) {
    for (int shift = 0; shift < 32; shift += 8) orime::atomic_add(counts[(word >> shift) & 255U], 1U);
}

/// A gang has a lane for each bin. It counts in shared memory, where atomics are cheap, and adds to the totals once.
inline constexpr auto count_part = [](auto gang, auto first, auto words, auto totals) {
    auto counts = orime::shared<std::uint32_t, bins>(gang);
    // Whole rows, of a word for each lane, need no test of the bounds.
    const auto length = orime::min(words.size() - first, words_per_gang);
    const auto rows = length / bins;
    for (auto row : orime::range(0, rows))
        gang.each([&](auto lane) { count(counts, words[first + row * bins + lane]); });
    gang.each([&](auto lane) {
        orime::when(lane < length % bins, [&] { count(counts, words[first + rows * bins + lane]); });
    });
    gang.each([&](auto lane) { orime::atomic_add(totals[lane], counts[lane]); });
};

inline void count_bytes(const orime::array<std::uint32_t>& words, orime::array<std::uint32_t>& totals,
                        const orime::device& device) {
    orime::loop(bins).named("clear").on(device).with(totals).run([](auto bin, auto totals) { totals[bin] = 0U; });
    orime::loop(orime::range(0, words.size(), words_per_gang))
        .gangs<bins>()
        .named("count_bytes")
        .on(device)
        .with(words, totals)
        .run(count_part);
}

} // namespace histogram
