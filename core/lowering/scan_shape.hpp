// Fixes the order of a scan's additions, which is the same on every device. docs/reductions.md describes it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace orime::detail {

struct scan_shape {
    static constexpr std::int64_t lanes = 256;
    /// The lanes' sums are added in rows of this many, and then the rows are added.
    static constexpr std::int64_t row = 16;

    /// The items that one lane adds. The number is odd, to avoid bank conflicts in shared memory.
    static constexpr std::int64_t run(std::size_t number_bytes) { return number_bytes == 4 ? 27 : 13; }
    static constexpr std::int64_t tile(std::size_t number_bytes) { return lanes * run(number_bytes); }
    static constexpr std::int64_t tiles(std::int64_t items, std::size_t number_bytes) {
        return std::max<std::int64_t>(1, (items + tile(number_bytes) - 1) / tile(number_bytes));
    }
};

} // namespace orime::detail
