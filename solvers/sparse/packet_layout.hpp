// Where sliced ELLPACK puts each row on a CPU. Rows are sorted by length within a window, and then taken in packets.
// A step holds one entry for each row of a packet, and a packet has as many steps as its longest row has entries.
#pragma once

#include <orime/array.hpp>

namespace orime::detail {

inline constexpr int packet_height = 8;

struct packet_layout {
    static constexpr int window = 256;

    /// `start` is that of the matrix in CSR. No row may have 2^23 entries.
    packet_layout(std::span<const std::int64_t> start, const device& target);

    array<std::uint8_t> row_in_window; ///< For each position in the sorted order.
    array<std::int64_t> first_step;    ///< For each packet, and one more.
    std::int64_t steps;
};

auto window_of(auto position) { return position & -packet_layout::window; }
auto row_of(auto position, auto row_in_window) { return window_of(position) + row_in_window[position]; }

} // namespace orime::detail
