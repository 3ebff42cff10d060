// Makes this rank's part of a grid: its block, its share of a loop, and the plan of its halo.
#include "distributed/rank_share.hpp"

#include <orime/mpi/domain.hpp>

namespace orime::detail {
namespace {

void add_box(halo_plan::side& list, int rank, int direction, const index_box& box, const index_box& stored,
             std::size_t dimensions) {
    std::vector<std::int64_t> indices;
    for (std::int64_t k = 0; k < volume_of(box); ++k) {
        const grid_point point = point_in(box, k);
        for (std::size_t d = 0; d < dimensions; ++d) indices.push_back(point[d] - stored[d].first);
    }
    list.add(rank, direction, volume_of(box), indices);
}

std::shared_ptr<const halo_plan> plan_halo(const mpi::communicator& ranks, const grid_blocks& grid) {
    const index_box stored = grid.stored_by(ranks.rank());
    halo_plan::side sent, received;
    std::vector<std::vector<grid_blocks::halo_part>> wanted(to_bits(ranks.size()));
    for (const grid_blocks::halo_part& part : grid.halo_of(ranks.rank())) {
        wanted[to_bits(part.owner)].push_back(part);
        add_box(received, part.owner, part.direction, part.ghosts, stored, grid.dimensions);
    }
    for (int rank = 0; const std::vector<grid_blocks::halo_part>& asked : trade(ranks, wanted)) {
        for (const grid_blocks::halo_part& part : asked)
            add_box(sent, rank, part.direction, part.originals, stored, grid.dimensions);
        ++rank;
    }
    return std::make_shared<const halo_plan>(ranks, std::move(sent), std::move(received));
}

std::shared_ptr<rank_share> share_of(const mpi::communicator& ranks, const grid_blocks& grid) {
    const index_box own = grid.iterations_of(ranks.rank());
    const auto share =
        grid.dimensions == 1
            ? std::make_shared<rank_share>(ranks, own[0], grid.tiles.box[0].size())
            : std::make_shared<rank_share>(ranks, std::make_shared<const tile_tree>(grid, ranks.rank(), ranks.size()));
    share->tile = grid.tiles.tile;
    share->own = share->interior = own;
    const index_box points = grid.points_of(ranks.rank()), stored = grid.stored_by(ranks.rank());
    for (std::size_t d = 0; d < grid.dimensions; ++d) {
        if (stored[d].first < points[d].first) share->interior[d].first += grid.halo;
        if (stored[d].last > points[d].last) share->interior[d].last -= grid.halo;
        share->has_halos |= ranks.size() > 1 || grid.is_periodic[d];
    }
    return share;
}

} // namespace

distribution distribute_grid(const mpi::communicator& ranks, std::span<const std::int64_t> extents,
                             const mpi::grid_options& options) {
    for (const std::int64_t extent : extents) require_same_count(ranks, extent, "an extent of the grid");
    require_same_count(ranks, options.halo, "the grid's halo");
    require_same_count(ranks, options.border, "the grid's border");
    for (const bool is_periodic : options.periodic)
        require_same_count(ranks, is_periodic ? 1 : 0, "whether a dimension is periodic");
    const grid_blocks grid(extents, options, ranks.size());
    std::vector<index_box> blocks;
    blocks.reserve(to_bits(ranks.size()));
    for (int rank = 0; rank < ranks.size(); ++rank) blocks.push_back(grid.points_of(rank));
    return {.extents = grid.extents,
            .border = grid.border,
            .is_periodic = grid.is_periodic,
            .halo_width = grid.halo,
            .blocks = std::move(blocks),
            .stored = grid.stored_by(ranks.rank()),
            .share = share_of(ranks, grid),
            .halo = plan_halo(ranks, grid)};
}

} // namespace orime::detail
