// Where sliced ELLPACK puts each row. Entry k of the row at a position lies at
// slice_start[position / height] + position % height + k * height, so neighbouring lanes read neighbouring memory.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace orime::detail {

struct slicing {
    static constexpr int gpu_height = 32;
    static constexpr int window = 256; ///< Rows are sorted only within runs of this many.
    static constexpr int longest_row = std::numeric_limits<std::uint16_t>::max();

    /// `start` is that of the matrix in CSR.
    slicing(std::span<const std::int64_t> start, std::size_t height, bool sort_rows);

    [[nodiscard]] std::int64_t padded_entries() const { return slice_start.back(); }

    std::vector<std::int64_t> slice_start{0};
    std::vector<std::uint16_t> length;       ///< For each position.
    std::vector<std::uint8_t> row_in_window; ///< For each position.
};

} // namespace orime::detail
