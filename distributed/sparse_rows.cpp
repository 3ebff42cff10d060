#include "distributed/local_rows.hpp"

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
    index_run interior;
    rows.ranks().agree([&] {
        boundary edge(checked_pattern(rows, starts, columns, columns.size), own_run(rows));
        interior = longest_interior(rows, edge.rows);
        ghosts = std::move(edge.ghosts);
    });
    const auto halo = std::make_shared<const halo_plan>(rows.ranks(), rows.cuts(), ghosts);
    return {.items = rows,
            .interior = interior,
            .extents = {rows.size()},
            .border = 0,
            .elements = rows.cuts(),
            .stored = {rows.first() - halo->below, rows.last() + halo->received - halo->below},
            .own_start = halo->below,
            .halo = halo};
}

} // namespace
} // namespace detail

mpi::sparse_rows::sparse_rows(const partition& rows, detail::index_span row_start, detail::index_span column,
                              std::vector<std::int64_t> ghosts)
    : domain(detail::distribute_rows(rows, row_start, column, ghosts)), ghosts_(std::move(ghosts)) {}

std::int64_t mpi::sparse_rows::place_of(std::int64_t column) const {
    const detail::distribution& known = *distribution_of(*this);
    const detail::index_run own = detail::own_run(known.items);
    if (own.contains(column)) return column;
    const auto found = std::ranges::lower_bound(ghosts_, column);
    if (found == ghosts_.end() || *found != column)
        throw input_error(fmt::format("no row of rank {} has the column {}", ranks().rank(), column));
    return known.stored.first + (found - ghosts_.begin()) + (column < own.first ? 0 : own.size());
}

} // namespace orime
