/// \file
/// Which rank has which rows.
#pragma once

#include <orime/detail/messages.hpp>
#include <orime/detail/share.hpp>

namespace orime::mpi {

/// Divides the rows from 0 to size() among the ranks, so that each has one contiguous run, which may be empty. The cuts
/// lie between the leaves of a reduction's tree, at multiples of 256 or more, so that results do not depend on the
/// number of ranks.
class partition {
public:
    /// Divides `size` rows as evenly as the leaves allow. Collective.
    /// \throws input_error if `size` is negative, exceeds 2^62, or differs between ranks.
    partition(const communicator& ranks, std::int64_t size);

    /// Returns a partition of the same rows in which each rank has about as many nonzeros. Collective. `row_start` is
    /// the CSR array of the rows that this rank has now.
    /// \throws input_error unless `row_start` has one number more than this rank has rows, and never falls.
    [[nodiscard]] partition balanced(std::span<const std::int64_t> row_start) const;

    /// Returns the communicator.
    [[nodiscard]] const communicator& ranks() const { return ranks_; }
    /// Returns the number of rows on all ranks together.
    [[nodiscard]] std::int64_t size() const { return cuts_.back(); }
    /// Returns this rank's first row.
    [[nodiscard]] std::int64_t first() const { return cuts_[static_cast<std::size_t>(ranks_.rank())]; }
    /// Returns the row after this rank's last.
    [[nodiscard]] std::int64_t last() const { return cuts_[static_cast<std::size_t>(ranks_.rank()) + 1]; }
    /// Returns the first() of each rank, and then size().
    [[nodiscard]] const std::vector<std::int64_t>& cuts() const { return cuts_; }

    /// \private
    [[nodiscard]] partition with_cuts(std::vector<std::int64_t> cuts) const {
        partition other = *this;
        other.cuts_ = std::move(cuts);
        return other;
    }

private:
    communicator ranks_;
    std::vector<std::int64_t> cuts_;
};

} // namespace orime::mpi

namespace orime::detail {

[[nodiscard]] inline index_run own_run(const mpi::partition& rows) { return {rows.first(), rows.last()}; }
[[nodiscard]] cut_list even_cuts(std::int64_t size, int ranks);
[[nodiscard]] std::size_t owner_of(const cut_list& cuts, std::int64_t index);

/// Collective. Throws input_error, which names `what`, unless all ranks give the same number and it is not negative.
void require_same_count(const mpi::communicator& ranks, std::int64_t count, const char* what);

} // namespace orime::detail
