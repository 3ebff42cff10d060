// Cuts a grid into tiles, which depend on the grid alone, and gives each rank a block of whole tiles.
#pragma once

#include "core/runtime/resolve/tiling.hpp"

#include <orime/mpi/domain.hpp>

namespace orime::detail {

/// It needs no communication, so it can also describe a run on many more ranks.
class grid_blocks {
public:
    /// Throws input_error for a grid that is too large, or options that do not suit it.
    grid_blocks(std::span<const std::int64_t> given_extents, const mpi::grid_options& options, int ranks);

    /// Blocks are numbered in row-major order. The ranks beyond the last one have nothing.
    [[nodiscard]] index_box iterations_of(int rank) const;
    /// A block at the end of a dimension also owns the border there.
    [[nodiscard]] index_box points_of(int rank) const;
    /// Returns those points and their halo, which in a periodic dimension reaches beyond the grid.
    [[nodiscard]] index_box stored_by(int rank) const;
    [[nodiscard]] int owner_of_iteration(const grid_point& iteration) const;

    /// A box of the halo that one rank supplies.
    struct halo_part {
        int owner;
        int direction;
        index_box ghosts;
        index_box originals; ///< These differ from the ghosts across a periodic boundary.
    };
    [[nodiscard]] std::vector<halo_part> halo_of(int rank) const;

    std::size_t dimensions;
    grid_point extents = {1, 1, 1, 1};
    grid_point border = {};
    std::array<bool, max_loop_rank> is_periodic;
    std::int64_t halo;
    tiling tiles; ///< They cover the loop's iterations, which count from 0.

private:
    void choose_tile();
    void choose_blocks(int ranks);
    [[nodiscard]] double cost_of(const grid_point& blocks) const;
    [[nodiscard]] std::int64_t first_point(std::size_t d, std::int64_t block) const;

    index_box blocks_;
    std::array<cut_list, max_loop_rank> cuts_; ///< Each block starts at one of these iterations.
};

} // namespace orime::detail
