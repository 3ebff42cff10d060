// A rank owns the points from its first item up to the next rank's, with the border's points that lie among them.
#include <orime/error.hpp>
#include <orime/mpi/domain.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {
namespace {

struct grid_geometry {
    grid_geometry(std::span<const std::int64_t> extents, const mpi::grid_options& options)
        : extents(extents), border(options.border) {
        for (std::size_t d = extents.size(); d-- > 0;) {
            plane = points;
            if (__builtin_mul_overflow(points, extents[d], &points) || points > std::int64_t{1} << 60)
                throw input_error(fmt::format("the grid {} has more than 2^60 points", fmt::join(extents, " x ")));
            reach += std::min(options.halo, extents[d]) * plane;
            items *= border > extents[d] / 2 ? 0 : extents[d] - 2 * border;
        }
    }

    [[nodiscard]] std::int64_t point_of(std::int64_t item) const {
        std::int64_t point = 0;
        std::int64_t stride = 1;
        for (std::size_t d = extents.size(); d-- > 0; stride *= extents[d]) {
            point += (item % (extents[d] - 2 * border) + border) * stride;
            item /= extents[d] - 2 * border;
        }
        return point;
    }

    std::span<const std::int64_t> extents;
    std::int64_t border;
    std::int64_t points = 1;
    std::int64_t items = 1;
    std::int64_t plane = 1;
    std::int64_t reach = 0; ///< The most by which a point's number differs from one that it reads.
};

index_run find_interior(const grid_geometry& grid, index_run items, index_run own, index_run needed) {
    const std::int64_t length = leaf_length(grid.items);
    index_run interior = items;
    while (interior.size() > 0 && needed.first < own.first && grid.point_of(interior.first) - grid.reach < own.first)
        interior.first = std::min(interior.first + length, interior.last);
    while (interior.size() > 0 && needed.last > own.last && grid.point_of(interior.last - 1) + grid.reach >= own.last)
        interior.last = (interior.last - 1) / length * length;
    return interior;
}

} // namespace

distribution distribute_grid(const mpi::communicator& ranks, std::span<const std::int64_t> extents,
                             const mpi::grid_options& options) {
    for (const std::int64_t extent : extents) require_same_count(ranks, extent, "an extent of the grid");
    require_same_count(ranks, options.halo, "the grid's halo");
    require_same_count(ranks, options.border, "the grid's border");
    const grid_geometry grid(extents, options);
    const mpi::partition items(ranks, grid.items);

    cut_list elements{0};
    for (const std::int64_t cut : std::span(items.cuts()).subspan(1))
        elements.push_back(cut == grid.items ? grid.points : grid.point_of(cut));
    const auto rank = static_cast<std::size_t>(ranks.rank());
    const index_run own{elements[rank], elements[rank + 1]};
    index_run needed = own;
    index_run stored;
    if (own.size() > 0) {
        needed = {std::max<std::int64_t>(0, own.first - grid.reach), std::min(grid.points, own.last + grid.reach)};
        stored = {needed.first / grid.plane, (needed.last - 1) / grid.plane + 1};
    }

    std::vector<std::int64_t> ghosts;
    for (const index_run side : {index_run{needed.first, own.first}, index_run{own.last, needed.last}})
        for (std::int64_t point = side.first; point < side.last; ++point) ghosts.push_back(point);
    return {.items = items,
            .interior = find_interior(grid, own_run(items), own, needed),
            .extents = {extents.begin(), extents.end()},
            .border = options.border,
            .elements = elements,
            .stored = stored,
            .own_start = own.size() > 0 ? own.first - stored.first * grid.plane : 0,
            .halo = std::make_shared<const halo_plan>(ranks, elements, ghosts),
            .reach = grid.reach};
}

} // namespace orime::detail
