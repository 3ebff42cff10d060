// Which rank has which rows.
#pragma once

#include <orime/detail/messages.hpp>
#include <orime/detail/share.hpp>

namespace orime::mpi {

/// Each rank has one run of the numbers below size(), which may be empty. Runs are cut along the leaves of a
/// reduction's tree, so they are multiples of 256 or more.
class partition {
public:
    /// Collective. The runs are as even as the leaves allow.
    partition(const communicator& ranks, std::int64_t size);

    /// Collective. The same rows, cut so that each rank has about as many entries. `row_start` is that of this rank's
    /// present rows in CSR, and has one number more than there are rows.
    [[nodiscard]] partition balanced(std::span<const std::int64_t> row_start) const;

    [[nodiscard]] const communicator& ranks() const { return ranks_; }
    [[nodiscard]] std::int64_t size() const { return cuts_.back(); }
    /// This rank has the numbers from first() up to, but short of, last().
    [[nodiscard]] std::int64_t first() const { return cuts_[static_cast<std::size_t>(ranks_.rank())]; }
    [[nodiscard]] std::int64_t last() const { return cuts_[static_cast<std::size_t>(ranks_.rank()) + 1]; }
    /// The first() of each rank, and then size().
    [[nodiscard]] const std::vector<std::int64_t>& cuts() const { return cuts_; }

private:
    communicator ranks_;
    std::vector<std::int64_t> cuts_;
};

} // namespace orime::mpi

namespace orime::detail {

[[nodiscard]] inline index_run own_run(const mpi::partition& rows) { return {rows.first(), rows.last()}; }
[[nodiscard]] std::size_t owner_of(const cut_list& cuts, std::int64_t index);

/// Collective. Throws input_error, which names `what`, unless all ranks give the same number and it is not negative.
void require_same_count(const mpi::communicator& ranks, std::int64_t count, const char* what);

} // namespace orime::detail
