// Scans four runs of floats side by side. Vectorising across runs, and not along one, keeps the order of additions.
#pragma once

#include <orime/detail/number.hpp>

#include <array>
#include <cstring>
#include <utility>

namespace orime::detail {

using four_floats = float __attribute__((vector_size(16)));

ORIME_INLINE inline void transpose(std::array<four_floats, 4>& rows) {
    const four_floats top_left = __builtin_shufflevector(rows[0], rows[1], 0, 1, 4, 5);
    const four_floats top_right = __builtin_shufflevector(rows[0], rows[1], 2, 3, 6, 7);
    const four_floats bottom_left = __builtin_shufflevector(rows[2], rows[3], 0, 1, 4, 5);
    const four_floats bottom_right = __builtin_shufflevector(rows[2], rows[3], 2, 3, 6, 7);
    rows = {__builtin_shufflevector(top_left, bottom_left, 0, 2, 4, 6),
            __builtin_shufflevector(top_left, bottom_left, 1, 3, 5, 7),
            __builtin_shufflevector(top_right, bottom_right, 0, 2, 4, 6),
            __builtin_shufflevector(top_right, bottom_right, 1, 3, 5, 7)};
}

/// Replaces the first Count values of four runs, which start Stride apart, by their exclusive sums. Returns the totals.
template <std::size_t Count, std::size_t Stride>
    requires(Count % 4 == 0)
ORIME_INLINE inline std::array<float, 4> scan_four_runs(float* values) {
    four_floats sums = {};
#pragma GCC unroll 8
    for (std::size_t first = 0; first < Count; first += 4) {
        std::array<four_floats, 4> square;
        for (std::size_t run = 0; run < 4; ++run) std::memcpy(&square[run], values + run * Stride + first, sizeof sums);
        transpose(square);
        for (four_floats& column : square) sums += std::exchange(column, sums);
        transpose(square);
        for (std::size_t run = 0; run < 4; ++run) std::memcpy(values + run * Stride + first, &square[run], sizeof sums);
    }
    return {sums[0], sums[1], sums[2], sums[3]};
}

} // namespace orime::detail
