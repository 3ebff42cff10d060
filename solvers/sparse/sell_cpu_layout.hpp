// The SELL-C-sigma layout for a CPU. Rows are sorted by length within a window of sigma, and taken in chunks of C.
// A step holds one entry for each row of a chunk, and a chunk has as many steps as its longest row has entries.
#pragma once

#include "solvers/sparse/csr_pattern.hpp"

namespace orime::detail {

inline constexpr int chunk_height = 8;

struct sell_cpu_layout {
    static constexpr int window = 256;

    /// No row may have 2^23 entries.
    explicit sell_cpu_layout(const csr_pattern& pattern);

    array<std::uint8_t> row_in_window; ///< The permutation: the row at each sorted position.
    array<std::int64_t> first_step;    ///< Where each chunk starts, followed by the total.
    std::int64_t steps;
};

/// Gives an upper bound on the entries that the layout would add.
std::int64_t most_padding(const csr_pattern& pattern);

auto window_of(auto position) { return position & -sell_cpu_layout::window; }
auto row_at_position(auto position, auto row_in_window) { return window_of(position) + row_in_window[position]; }

} // namespace orime::detail
