// A histogram of random bytes, with atomics in shared and in global memory.
#include "histogram.hpp"

#include <algorithm>
#include <iostream>
#include <random>

int main() {
    orime::array<std::uint32_t> words(300'007), totals(histogram::bins);
    std::mt19937 random(1);
    // Bytes with few bits set are the most common, so that lanes often meet in a bin.
    for (std::uint32_t& word : words.write()) {
        const auto mask = random();
        word = static_cast<std::uint32_t>(random() & mask);
    }

    std::vector<std::uint32_t> expected(histogram::bins);
    for (const std::byte value : std::as_bytes(words.read())) ++expected[std::to_integer<std::size_t>(value)];

    const orime::device device;
    histogram::count_bytes(words, totals, device);
    const bool agrees = std::ranges::equal(totals.read(), expected);
    std::cout << totals.read()[0] << " of " << 4 * words.size() << " bytes are 0; the counts on " << device.name()
              << (agrees ? " equal" : " DIFFER from") << " the serial code's\n";
    return agrees ? 0 : 1;
}
