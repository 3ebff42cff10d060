// The order of a scan's additions, which docs/reductions.md describes. It is the same on every device.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace orime::detail {

struct scan_shape {
    static constexpr std::int64_t lanes = 256;
    static constexpr std::int64_t row = 16; ///< Lanes are added up in rows of this many, and then the rows.

    /// Odd, so that the lanes' runs start in different banks of a GPU's shared memory.
    static constexpr std::int64_t run(std::size_t number_bytes) { return number_bytes == 4 ? 27 : 13; }
    static constexpr std::int64_t tile(std::size_t number_bytes) { return lanes * run(number_bytes); }
    static constexpr std::int64_t tiles(std::int64_t items, std::size_t number_bytes) {
        return std::max<std::int64_t>(1, (items + tile(number_bytes) - 1) / tile(number_bytes));
    }
};

} // namespace orime::detail
