// Combines the tiles of a reduction over a grid in an order that no partition affects: a box's value is that of its two
// halves. Each rank joins the largest such boxes within its block, and then all ranks join those.
#pragma once

#include "distributed/grid_blocks.hpp"

namespace orime::detail {

class tile_tree {
public:
    tile_tree(const grid_blocks& grid, int own_rank, int ranks);

    /// It is collective.
    [[nodiscard]] std::vector<std::uint64_t> combine(const tile_values& own_tiles,
                                                     const mpi::communicator& ranks) const;

private:
    /// Each step pushes the value with this number on a stack or, if it is negative, joins the two on top.
    using program = std::vector<std::int32_t>;

    program own_;             ///< It turns this rank's tiles into its boxes.
    program shared_;          ///< It turns the boxes of all ranks into the result.
    std::vector<int> counts_; ///< Each rank has so many boxes.
};

} // namespace orime::detail
