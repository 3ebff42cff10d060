// Overlaps copies with kernels on three queues. Set ORIME_PROFILE=timeline.json to see it happen.
#include "pipeline.hpp"

#include <array>
#include <cmath>
#include <iostream>

int main() {
    constexpr std::size_t n = 500'009, piece_length = 1 << 16;
    constexpr int steps = 20;
    pipeline::pinned_floats values(n);
    for (std::size_t i = 0; i < n; ++i) values[i] = static_cast<float>(i) / n;

    std::vector<float> expected(values.begin(), values.end());
    for (float& value : expected)
        for (int step = 0; step < steps; ++step) value = std::fma(-value, value, 1.5F);

    const std::array<orime::queue, 3> queues{orime::queue(), orime::queue(), orime::queue()};
    pipeline::process(values, steps, piece_length, queues);

    const bool agrees = std::ranges::equal(values, expected);
    std::cout << "the pipeline's result on " << orime::device().name()
              << (agrees ? " has the bits of" : " DIFFERS from") << " the serial code's\n";
    return agrees ? 0 : 1;
}
