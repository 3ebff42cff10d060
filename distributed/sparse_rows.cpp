#include "distributed/local_rows.hpp"
#include "distributed/rank_share.hpp"

#include <orime/error.hpp>
#include <orime/mpi/domain.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime {
namespace detail {
namespace {

/// Gives the longest range of the reduction tree's leaves that has no boundary row.
index_run longest_interior(const mpi::partition& rows, std::span<const std::int64_t> boundary_rows) {
    const std::int64_t length = leaf_length(rows.size());
    index_run longest{rows.first(), rows.first()};
    std::int64_t first = rows.first();
    const auto end_run_at = [&](std::int64_t last) {
        if (last - first > longest.size()) longest = {first, last};
    };
    for (const std::int64_t row : boundary_rows) {
        const std::int64_t leaf_start = rows.first() + row / length * length;
        end_run_at(leaf_start);
        first = leaf_start + length;
    }
    end_run_at(rows.last());
    return longest;
}

distribution distribute_rows(const mpi::partition& rows, index_span starts, index_span columns,
                             std::vector<std::int64_t>& ghosts) {
    const index_run own = own_run(rows);
    const auto share = std::make_shared<rank_share>(rows.ranks(), own, rows.size());
    share->has_halos = rows.ranks().size() > 1;
    rows.ranks().agree([&] {
        boundary edge(checked_pattern(rows, starts, columns, columns.size), own);
        share->interior[0] = longest_interior(rows, edge.rows);
        ghosts = std::move(edge.ghosts);
    });
    std::vector<index_box> blocks;
    for (std::size_t rank = 1; rank < rows.cuts().size(); ++rank)
        blocks.push_back(box_of_run({rows.cuts()[rank - 1], rows.cuts()[rank]}));
    const std::int64_t below = std::ranges::lower_bound(ghosts, own.first) - ghosts.begin();
    return {.extents = {rows.size(), 1, 1, 1},
            .border = {},
            .is_periodic = {},
            .halo_width = INT64_MAX,
            .blocks = std::move(blocks),
            .stored = box_of_run({own.first - below, own.last + std::ssize(ghosts) - below}),
            .share = share,
            .halo = plan_ghosts(rows.ranks(), rows.cuts(), ghosts)};
}

} // namespace
} // namespace detail

mpi::sparse_rows::sparse_rows(const partition& rows, detail::index_span row_start, detail::index_span column,
                              std::vector<std::int64_t> ghosts)
    : domain(detail::distribute_rows(rows, row_start, column, ghosts)), ghosts_(std::move(ghosts)) {}

std::int64_t mpi::sparse_rows::place_of(std::int64_t column) const {
    const detail::distribution& known = *distribution_of(*this);
    const detail::index_run own = known.share->own[0];
    if (own.contains(column)) return column;
    const auto found = std::ranges::lower_bound(ghosts_, column);
    if (found == ghosts_.end() || *found != column)
        throw input_error(fmt::format("no row of rank {} has the column {}", ranks().rank(), column));
    return known.stored[0].first + (found - ghosts_.begin()) + (column < own.first ? 0 : own.size());
}

} // namespace orime
