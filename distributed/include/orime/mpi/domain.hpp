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
    /// The number of layers of points that loops leave out on every side.
    std::int64_t border = 0;
};

} // namespace mpi

namespace detail {

/// Elements are numbered in the order of their indices. A rank's ghosts lie right before and after its own.
struct distribution {
    mpi::partition items; ///< The loop's.
    index_run interior;   ///< The items that read no ghost.
    std::vector<std::int64_t> extents;
    std::int64_t border;
    cut_list elements;
    index_run stored;       ///< The first indices that this rank has room for.
    std::int64_t own_start; ///< In that room, the position of its first own element.
    std::shared_ptr<const halo_plan> halo;
    std::int64_t reach = INT64_MAX; ///< The most by which the number of a ghost differs from that of its reader.
};

[[nodiscard]] std::uint64_t hash_of_cuts(const distribution& where);

[[nodiscard]] distribution distribute_grid(const mpi::communicator& ranks, std::span<const std::int64_t> extents,
                                           const mpi::grid_options& options);

/// A handle to the distribution of a grid or of sparse rows.
template <int Rank>
class domain {
public:
    /// Returns the communicator.
    [[nodiscard]] const mpi::communicator& ranks() const { return shared_->items.ranks(); }
    /// Returns the range of first indices that this rank's arrays hold, with their halos, for a loop that fills them.
    [[nodiscard]] auto stored() const { return range(shared_->stored.first, shared_->stored.last); }

    friend const std::shared_ptr<const distribution>& distribution_of(const domain& known) { return known.shared_; }

protected:
    explicit domain(distribution made) : shared_(std::make_shared<const distribution>(std::move(made))) {}

private:
    std::shared_ptr<const distribution> shared_;
};

} // namespace detail

namespace mpi {

/// A structured grid of one to four dimensions, of which each rank has a slab. No boundary is periodic.
///
/// | Inherited member | Returns |
/// |---|---|
/// | `ranks()` | The communicator |
/// | `stored()` | The range() of first indices that this rank's arrays hold, for an orime::loop() that fills them |
template <int Rank>
    requires(Rank >= 1 && Rank <= detail::max_loop_rank)
class grid : public detail::domain<Rank> {
public:
    /// Divides a grid of this shape() among the ranks. Collective.
    /// \throws input_error if an extent or an option is negative or differs between ranks, or beyond 2^60 points.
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
