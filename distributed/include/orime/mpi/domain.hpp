/// \file
/// What a loop over ranks runs on: the points of a grid, or the rows of a sparse matrix.
#pragma once

#include <orime/csr.hpp>
#include <orime/detail/halo.hpp>

namespace orime {
namespace mpi {

/// The stencil's reach and the boundary of a grid.
struct grid_options {
    /// How far a point reads in each dimension, corners included.
    std::int64_t halo = 1;
    /// The number of layers of points that loops leave out at both ends of each dimension that is not periodic.
    std::int64_t border = 0;
    /// In a periodic dimension of n points, a kernel finds the last at the index -1, and the first at n.
    std::array<bool, detail::max_loop_rank> periodic = {};
};

} // namespace mpi

namespace detail {

class rank_share;

/// Rows count as a grid of one dimension, whose ghosts lie right before and after a rank's own.
struct distribution {
    grid_point extents;
    grid_point border;
    std::array<bool, max_loop_rank> is_periodic;
    std::int64_t halo_width;
    std::vector<index_box> blocks; ///< Each rank owns these points.
    index_box stored;              ///< This rank has room for these.
    std::shared_ptr<const rank_share> share;
    std::shared_ptr<const halo_plan> halo;
    std::uint64_t cuts = 0; ///< This is a hash of the blocks.
};

[[nodiscard]] std::uint64_t hash_of_cuts(const distribution& where);

[[nodiscard]] distribution distribute_grid(const mpi::communicator& ranks, std::span<const std::int64_t> extents,
                                           const mpi::grid_options& options);

/// It is a block's range in the first dimension, which keeps the later extents of a loop within the block.
struct block_range : plain_range<false> {
    index_box stored;
    grid_point extents;
    std::size_t dimensions;

    void limit(std::span<extent> later) const;
};

/// A handle to the distribution of a grid or of sparse rows.
template <int Rank>
class domain {
public:
    /// Returns the communicator.
    [[nodiscard]] const mpi::communicator& ranks() const { return shared_->halo->ranks; }
    /// Returns the range of indices in a dimension that this rank's arrays hold, with their halos.
    /// \throws std::out_of_range beyond the fourth dimension.
    [[nodiscard]] plain_range<false> stored(int dimension) const {
        const index_run along = shared_->stored.at(to_bits(dimension));
        return range(along.first, along.last);
    }
    /// Returns stored(0), for a loop that fills arrays. That loop's later extents are cut to this rank's block too.
    [[nodiscard]] block_range stored() const { return {stored(0), shared_->stored, shared_->extents, Rank}; }

    friend const std::shared_ptr<const distribution>& distribution_of(const domain& known) { return known.shared_; }

protected:
    explicit domain(distribution made) {
        made.cuts = hash_of_cuts(made);
        shared_ = std::make_shared<const distribution>(std::move(made));
    }

private:
    std::shared_ptr<const distribution> shared_;
};

} // namespace detail

namespace mpi {

/// A structured grid of one to four dimensions, of which each rank has a block.
///
/// | Inherited member | Returns |
/// |---|---|
/// | `ranks()` | The communicator |
/// | `stored(d)` | The range() of indices in dimension d that this rank's arrays hold |
/// | `stored()` | `stored(0)`, for an orime::loop() that fills arrays. It cuts the later extents to the block too |
template <int Rank>
    requires(Rank >= 1 && Rank <= detail::max_loop_rank)
class grid : public detail::domain<Rank> {
public:
    /// Divides a grid of this shape() among the ranks. Collective.
    /// \throws input_error if an extent or an option is negative or differs between ranks, if the halo is wider than
    /// a periodic dimension, or beyond 2^60 points.
    grid(const communicator& ranks, const detail::shape_of<Rank>& shape, const grid_options& options = {})
        : detail::domain<Rank>(detail::distribute_grid(ranks, shape.extents, options)) {}
};

/// The rows of a sparse matrix, which take a grid's place in mpi::loop() and mpi::array. The halo holds the other
/// ranks' elements that this rank's columns name. It has `ranks()` and `stored()`, as a grid does.
class sparse_rows : public detail::domain<1> {
public:
    /// Finds the halo from this rank's rows in CSR, whose columns are those of the whole matrix. Collective.
    /// \throws input_error if the arrays are malformed, or do not match the partition.
    template <detail::index_range Starts, detail::index_range Columns>
    sparse_rows(const partition& rows, const Starts& row_start, const Columns& column)
        : sparse_rows(rows, detail::index_span(row_start), detail::index_span(column), {}) {}

    /// Returns the index at which a kernel finds this column's element. For one of the rank's own that is the column
    /// itself, and the indices keep the order of the columns.
    /// \throws input_error if the column is neither this rank's own nor named by one of its rows.
    [[nodiscard]] std::int64_t place_of(std::int64_t column) const;

private:
    sparse_rows(const partition& rows, detail::index_span row_start, detail::index_span column,
                std::vector<std::int64_t> ghosts);

    std::vector<std::int64_t> ghosts_;
};

} // namespace mpi
} // namespace orime
