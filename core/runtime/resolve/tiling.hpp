// Cuts a box of iterations into tiles of one shape. Those at the far ends may be smaller.
#pragma once

#include <orime/detail/share.hpp>

#include <algorithm>

namespace orime::detail {

/// Tiles, and the items within each, are numbered in row-major order.
struct tiling {
    index_box box;
    grid_point tile;

    [[nodiscard]] std::int64_t tiles_along(std::size_t d) const { return (box[d].size() + tile[d] - 1) / tile[d]; }
    [[nodiscard]] std::int64_t tiles() const {
        return tiles_along(0) * tiles_along(1) * tiles_along(2) * tiles_along(3);
    }
    [[nodiscard]] std::int64_t tile_volume() const { return tile[0] * tile[1] * tile[2] * tile[3]; }

    [[nodiscard]] index_box box_of(std::int64_t number) const {
        index_box found;
        for (std::size_t d = max_loop_rank; d-- > 0; number /= tiles_along(d)) {
            const std::int64_t first = box[d].first + number % tiles_along(d) * tile[d];
            found[d] = {first, std::min(first + tile[d], box[d].last)};
        }
        return found;
    }
    [[nodiscard]] std::int64_t tile_at(const grid_point& point) const {
        std::int64_t number = 0;
        for (std::size_t d = 0; d < max_loop_rank; ++d)
            number = number * tiles_along(d) + (point[d] - box[d].first) / tile[d];
        return number;
    }
};

/// These two convert between a point and its place in a box's row-major order.
[[nodiscard]] inline grid_point point_in(const index_box& box, std::int64_t position) {
    grid_point point;
    for (std::size_t d = max_loop_rank; d-- > 0; position /= box[d].size())
        point[d] = box[d].first + position % box[d].size();
    return point;
}
[[nodiscard]] inline std::int64_t position_in(const index_box& box, const grid_point& point) {
    std::int64_t position = 0;
    for (std::size_t d = 0; d < max_loop_rank; ++d) position = position * box[d].size() + point[d] - box[d].first;
    return position;
}

} // namespace orime::detail
