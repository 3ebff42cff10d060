// What a loop over ranks runs on: the points of a grid, or the rows of a sparse matrix.
#pragma once

#include <orime/csr.hpp>
#include <orime/detail/halo.hpp>

namespace orime {
namespace mpi {

struct grid_options {
    /// A point reads others that are at most this far away in each dimension.
    std::int64_t halo = 1;
    /// Loops leave out so many layers of points on every side.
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

/// What the two kinds have in common. A handle.
template <int Rank>
class domain {
public:
    [[nodiscard]] const mpi::communicator& ranks() const { return shared_->items.ranks(); }
    /// The first indices that this rank's arrays have, with their halos: for an ordinary loop that fills them.
    [[nodiscard]] auto stored() const { return range(shared_->stored.first, shared_->stored.last); }

    friend const std::shared_ptr<const distribution>& distribution_of(const domain& known) { return known.shared_; }

protected:
    explicit domain(distribution made) : shared_(std::make_shared<const distribution>(std::move(made))) {}

private:
    std::shared_ptr<const distribution> shared_;
};

} // namespace detail

namespace mpi {

/// Each rank has a slab of the points.
template <int Rank>
    requires(Rank >= 1 && Rank <= detail::max_loop_rank)
class grid : public detail::domain<Rank> {
public:
    /// Collective.
    grid(const communicator& ranks, const detail::shape_of<Rank>& shape, const grid_options& options = {})
        : detail::domain<Rank>(detail::distribute_grid(ranks, shape.extents, options)) {}
};

/// Rows that read the elements which their columns name.
class sparse_rows : public detail::domain<1> {
public:
    /// Collective. The arrays are this rank's rows in CSR, with the columns of the whole matrix.
    template <detail::index_range Starts, detail::index_range Columns>
    sparse_rows(const partition& rows, const Starts& row_start, const Columns& column)
        : sparse_rows(rows, detail::index_span(row_start), detail::index_span(column), {}) {}

    /// The index at which a kernel finds this column's element. It is the column itself for one of the rank's own, and
    /// keeps the order of the columns.
    [[nodiscard]] std::int64_t place_of(std::int64_t column) const;

private:
    sparse_rows(const partition& rows, detail::index_span row_start, detail::index_span column,
                std::vector<std::int64_t> ghosts);

    std::vector<std::int64_t> ghosts_;
};

} // namespace mpi
} // namespace orime
