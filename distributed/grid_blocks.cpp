#include "distributed/grid_blocks.hpp"

#include <orime/error.hpp>
#include <orime/mpi/partition.hpp>

#include <fmt/format.h>

#include <cmath>

namespace orime::detail {
namespace {

std::int64_t divide_up(std::int64_t count, std::int64_t parts) { return (count + parts - 1) / parts; }

} // namespace

grid_blocks::grid_blocks(std::span<const std::int64_t> given_extents, const mpi::grid_options& options, int ranks)
    : dimensions(given_extents.size()), is_periodic(options.periodic),
      halo(std::min(options.halo, std::ranges::max(given_extents))), tiles{box_of_run({}), {1, 1, 1, 1}} {
    std::int64_t points = 1;
    for (std::size_t d = 0; d < dimensions; ++d) {
        extents[d] = given_extents[d];
        if (__builtin_mul_overflow(points, std::max<std::int64_t>(extents[d], 1), &points) || points > std::int64_t{1}
                                                                                                           << 60)
            throw input_error(fmt::format("the grid {} has more than 2^60 points", fmt::join(given_extents, " x ")));
        if (is_periodic[d] && options.halo > extents[d])
            throw input_error(fmt::format("the halo is {}, but the periodic dimension {} has only {} points",
                                          options.halo, d, extents[d]));
        border[d] = is_periodic[d] ? 0 : std::min(options.border, extents[d]);
        tiles.box[d] = {0, std::max<std::int64_t>(extents[d] - 2 * border[d], 0)};
    }
    for (std::size_t d = dimensions; d < max_loop_rank; ++d)
        if (is_periodic[d])
            throw input_error(
                fmt::format("the grid has {} dimensions, but {} are listed in periodic", dimensions, d + 1));
    choose_tile();
    choose_blocks(ranks);
}

// The order of a reduction follows from this. A tile has about as many items as a leaf on one device. A CPU is slow on
// short lines, so those of the last dimension are cut only as far as blocks need it, and into whole vectors.
void grid_blocks::choose_tile() {
    const std::int64_t leaf = leaf_length(volume_of(tiles.box));
    if (dimensions == 1) tiles.tile[0] = leaf;
    if (dimensions == 1 || volume_of(tiles.box) == 0) return;
    for (std::size_t d = 0; d < dimensions; ++d) tiles.tile[d] = tiles.box[d].size();

    const std::int64_t shortest = dimensions == 2 ? 256 : 64, most_cuts = dimensions == 2 ? 32 : 4;
    std::int64_t& line = tiles.tile[dimensions - 1];
    if (2 * line >= 3 * shortest) line = std::min(leaf, std::max(shortest, divide_up(line, 16 * most_cuts) * 16));
    const std::span others = std::span(tiles.tile).first(dimensions - 1);
    while (2 * tiles.tile_volume() >= 3 * leaf) {
        std::int64_t& longest = *std::ranges::max_element(others);
        longest = divide_up(longest, 2);
    }
}

// It estimates the time of the busiest rank. A point of the halo costs as much as several of its own, and a little more
// if it has to be picked out of a line.
double grid_blocks::cost_of(const grid_point& blocks) const {
    constexpr double per_ghost = 8, strided = 1.15;
    double volume = 1, faces = 0;
    for (std::size_t d = 0; d < dimensions; ++d) {
        const auto length = static_cast<double>(
            std::min(divide_up(tiles.tiles_along(d), blocks[d]) * tiles.tile[d], tiles.box[d].size()));
        const auto sides =
            static_cast<double>(is_periodic[d] && blocks[d] > 1 ? 2 : std::min<std::int64_t>(blocks[d] - 1, 2));
        volume *= length;
        faces += sides / length * (d > 0 && d + 1 == dimensions ? strided : 1);
    }
    return volume * (1 + per_ghost * static_cast<double>(std::max<std::int64_t>(halo, 1)) * faces);
}

void grid_blocks::choose_blocks(int ranks) {
    grid_point best{1, 1, 1, 1}, tried = best;
    double least = HUGE_VAL;
    const std::function<void(std::size_t, std::int64_t)> search = [&](std::size_t d, std::int64_t spare) {
        if (d > 0) {
            for (tried[d] = 1; tried[d] <= std::min(spare, tiles.tiles_along(d)); ++tried[d])
                search(d - 1, spare / tried[d]);
            return;
        }
        tried[0] = std::min(spare, tiles.tiles_along(0));
        if (const double cost = cost_of(tried); cost < least) std::tie(least, best) = std::pair(cost, tried);
    };
    if (tiles.tiles() > 0) search(dimensions - 1, ranks);
    for (std::size_t d = 0; d < max_loop_rank; ++d) {
        blocks_[d] = {0, best[d]};
        for (std::int64_t block = 0; block <= best[d]; ++block)
            cuts_[d].push_back(
                std::min(divide_up(tiles.tiles_along(d) * block, best[d]) * tiles.tile[d], tiles.box[d].size()));
    }
}

std::int64_t grid_blocks::first_point(std::size_t d, std::int64_t block) const {
    return block == 0 ? 0 : block == blocks_[d].last ? extents[d] : cuts_[d][to_bits(block)] + border[d];
}

index_box grid_blocks::iterations_of(int rank) const {
    if (rank >= volume_of(blocks_)) return box_of_run({tiles.box[0].last, tiles.box[0].last});
    index_box box;
    for (std::size_t d = 0; const std::int64_t block : point_in(blocks_, rank)) {
        box[d] = {cuts_[d][to_bits(block)], cuts_[d][to_bits(block) + 1]};
        ++d;
    }
    return box;
}

index_box grid_blocks::points_of(int rank) const {
    if (rank >= volume_of(blocks_)) return box_of_run({});
    index_box box;
    for (std::size_t d = 0; const std::int64_t block : point_in(blocks_, rank)) {
        box[d] = {first_point(d, block), first_point(d, block + 1)};
        ++d;
    }
    return box;
}

index_box grid_blocks::stored_by(int rank) const {
    index_box box = points_of(rank);
    for (std::size_t d = 0; d < dimensions && volume_of(box) > 0; ++d) {
        box[d] = {box[d].first - halo, box[d].last + halo};
        if (!is_periodic[d]) box[d] = {std::max<std::int64_t>(box[d].first, 0), std::min(box[d].last, extents[d])};
    }
    return box;
}

int grid_blocks::owner_of_iteration(const grid_point& iteration) const {
    grid_point block;
    for (std::size_t d = 0; d < max_loop_rank; ++d)
        block[d] = from_bits<std::int64_t>(owner_of(cuts_[d], iteration[d]));
    return static_cast<int>(position_in(blocks_, block));
}

// A halo that is wider than a block has parts from several ranks in one direction.
std::vector<grid_blocks::halo_part> grid_blocks::halo_of(int rank) const {
    const index_box own = points_of(rank), stored = stored_by(rank);
    if (volume_of(own) == 0) return {};
    std::vector<halo_part> parts(1);
    for (int digit = 1; const std::size_t d : {0UL, 1UL, 2UL, 3UL}) {
        std::vector<halo_part> longer;
        for (const std::int64_t shift : {-extents[d], std::int64_t{0}, extents[d]}) {
            for (std::int64_t block = 0; block < blocks_[d].last; ++block) {
                const index_run ghosts{std::max(first_point(d, block) + shift, stored[d].first),
                                       std::min(first_point(d, block + 1) + shift, stored[d].last)};
                if (ghosts.size() <= 0) continue;
                for (halo_part part : parts) {
                    part.owner = static_cast<int>(part.owner * blocks_[d].last + block);
                    part.direction += ghosts == own[d] ? 0 : ghosts.first < own[d].first ? digit : 2 * digit;
                    part.ghosts[d] = ghosts;
                    part.originals[d] = {ghosts.first - shift, ghosts.last - shift};
                    longer.push_back(part);
                }
            }
        }
        parts = std::move(longer);
        digit *= 3;
    }
    std::erase_if(parts, [](const halo_part& part) { return part.direction == 0; });
    return parts;
}

} // namespace orime::detail
