// Sends host memory through a device in pieces. While one piece is computed, the next goes up and the last comes down.
#pragma once

#include <orime/orime.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace pipeline {

/// Only pinned memory is copied while the host goes on.
using pinned_floats = std::vector<float, orime::pinned_allocator<float>>;

/// x = 1.5 - x x, over and over. It keeps x within 1.5 of 0, and is chaotic, so that any mistake shows.
inline float iterate(float x, int steps) {
    for (int step = 0; step < steps; ++step) x = std::fma(-x, x, 1.5F);
    return x;
}

/// Each loop puts its copy in, its kernel and its copy out on a queue, and returns. The queues take turns.
inline void process(std::span<float> values, int steps, std::size_t piece_length,
                    std::span<const orime::queue> queues) {
    for (std::size_t first = 0, turn = 0; first < values.size(); first += piece_length, ++turn) {
        const std::span<float> piece = values.subspan(first, std::min(piece_length, values.size() - first));
        orime::loop(piece.size()).named("iterate").on(queues[turn % queues.size()]).run([&](std::size_t i) {
            piece[i] = iterate(piece[i], steps);
        });
    }
    for (const orime::queue& queue : queues) queue.wait();
}

} // namespace pipeline
