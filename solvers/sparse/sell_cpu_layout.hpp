// The SELL-C-sigma layout for a CPU. Rows are sorted by length within a window of sigma, and taken in chunks of C.
// A step holds one entry for each row of a chunk, and a chunk has as many steps as its longest row has entries.
#pragma once

#include <orime/array.hpp>

namespace orime::detail {

inline constexpr int chunk_height = 8;

struct sell_cpu_layout {
    static constexpr int window = 256;

    /// `start` is that of the matrix in CSR. No row may have 2^23 entries.
    sell_cpu_layout(std::span<const std::int64_t> start, const device& target);

    array<std::uint8_t> row_in_window; ///< The permutation: the row at each sorted position.
    array<std::int64_t> first_step;    ///< Where each chunk starts, followed by the total.
    std::int64_t steps;
};

auto window_of(auto position) { return position & -sell_cpu_layout::window; }
auto row_of(auto position, auto row_in_window) { return window_of(position) + row_in_window[position]; }

} // namespace orime::detail
