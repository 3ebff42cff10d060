#include <orime/error.hpp>
#include <orime/mpi/partition.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace orime {
namespace {

/// The distance between the places where a cut may lie. A node's three unknowns stay together, as the formats with
/// blocks need, where that costs no more than 2% of the balance.
std::int64_t partition_granularity(std::int64_t size, int ranks) {
    const std::int64_t leaf = detail::leaf_length(size);
    return size % 3 == 0 && size / ranks >= 150 * leaf ? 3 * leaf : leaf;
}

} // namespace

detail::cut_list detail::even_cuts(std::int64_t size, int ranks) {
    const std::int64_t length = partition_granularity(size, ranks), grains = (size + length - 1) / length;
    cut_list cuts;
    for (int rank = 0; rank <= ranks; ++rank)
        cuts.push_back(std::min(size, (grains * rank + ranks - 1) / ranks * length));
    return cuts;
}

std::size_t detail::owner_of(const cut_list& cuts, std::int64_t index) {
    return static_cast<std::size_t>(std::ranges::upper_bound(cuts, index) - cuts.begin() - 1);
}

void detail::require_same_count(const mpi::communicator& ranks, std::int64_t count, const char* what) {
    std::array<std::int64_t, 2> greatest{count, ~count};
    MPI_Allreduce(MPI_IN_PLACE, greatest.data(), 2, MPI_INT64_T, MPI_MAX, ranks.native());
    const std::int64_t least = ~greatest[1];
    if (least < 0) throw input_error(fmt::format("{} is {}, and must not be negative", what, least));
    if (least != greatest[0])
        throw input_error(fmt::format("{} is {} on one rank and {} on another; all must give that of the whole", what,
                                      least, greatest[0]));
}

mpi::partition::partition(const communicator& ranks, std::int64_t size) : ranks_(ranks) {
    detail::require_same_count(ranks, size, "the partition's size");
    if (size > std::int64_t{1} << 62)
        throw input_error(fmt::format("the partition's size is {}, and the limit is 2^62", size));
    cuts_ = detail::even_cuts(size, ranks.size());
}

mpi::partition mpi::partition::balanced(std::span<const std::int64_t> row_start) const {
    ranks_.agree([&] {
        if (std::ssize(row_start) != last() - first() + 1 || !std::ranges::is_sorted(row_start))
            throw input_error(
                fmt::format("rank {} has {} rows, so its row_start needs {} numbers that never fall, and it has {}",
                            ranks_.rank(), last() - first(), last() - first() + 1, row_start.size()));
    });
    const std::int64_t length = partition_granularity(size(), ranks_.size());
    const auto start_of = [&](std::int64_t row) {
        return row_start[static_cast<std::size_t>(std::min(row, last()) - first())];
    };
    std::vector<std::int64_t> before_grain(static_cast<std::size_t>((size() + length - 1) / length) + 1);
    for (std::int64_t row = first(); row < last(); row += length)
        before_grain[static_cast<std::size_t>(row / length) + 1] = start_of(row + length) - start_of(row);
    MPI_Allreduce(MPI_IN_PLACE, before_grain.data(), static_cast<int>(before_grain.size()), MPI_INT64_T, MPI_SUM,
                  ranks_.native());
    std::partial_sum(before_grain.begin(), before_grain.end(), before_grain.begin());

    partition result = *this;
    for (int rank = 1; rank < ranks_.size() && before_grain.back() > 0; ++rank) {
        const std::int64_t wanted = before_grain.back() / ranks_.size() * rank;
        auto nearest = std::ranges::lower_bound(before_grain, wanted);
        if (nearest != before_grain.begin() && wanted - nearest[-1] < *nearest - wanted) --nearest;
        result.cuts_[static_cast<std::size_t>(rank)] = std::min(size(), (nearest - before_grain.begin()) * length);
    }
    return result;
}

} // namespace orime
