#include "solvers/multigrid/shared_rows.hpp"

namespace orime::detail {

row_import::row_import(shared_pattern from, std::int64_t first, const node_window& to) : pattern(std::move(from)) {
    if (!to.is_shared()) return;
    const std::span<const std::int64_t> start =
        pattern->start.read().subspan(to_bits(first), to_bits(to.own().size() + 1));
    first_entry_ = start.front();
    node_cuts cuts = to.cuts_of_counts(start.back() - start.front());

    // Each row's entries get global numbers, and then move as the nodes of a window do.
    array<std::int64_t> own_bounds(2 * to.own().size());
    const std::span<std::int64_t> numbers = own_bounds.write();
    for (std::size_t k = 0; k < numbers.size(); ++k)
        numbers[k] = start[(k + 1) / 2] - first_entry_ + cuts[to.link().rank];
    const array<std::int64_t> all_bounds = to.fetch(std::move(own_bounds), 0, 2);

    std::vector<std::int64_t> new_start{0}, ghosts;
    const index_run own{to.below(), to.below() + to.own().size()};
    for (const std::int64_t* bounds = all_bounds.read().data(); std::ssize(new_start) <= to.size(); bounds += 2) {
        if (!own.contains(std::ssize(new_start) - 1))
            for (std::int64_t entry = bounds[0]; entry < bounds[1]; ++entry) ghosts.push_back(entry);
        new_start.push_back(new_start.back() + bounds[1] - bounds[0]);
    }
    entries_ = to.with(std::move(cuts), std::move(ghosts));
    csr_pattern all{pattern->target, pattern->columns, array(new_start)};
    entries_.fetch(pattern->column, first_entry_, 1, all.column);
    pattern = std::make_shared<const csr_pattern>(std::move(all));
}

node_window window_of_columns(const csr_pattern& pattern, const node_window& columns) {
    if (!columns.is_shared()) return columns;
    std::vector<std::int64_t> ghosts;
    for (const std::int32_t column : pattern.column.read())
        if (!columns.own().contains(column)) ghosts.push_back(column);
    std::ranges::sort(ghosts);
    return columns.with(columns.cuts(), {ghosts.begin(), std::unique(ghosts.begin(), ghosts.end())});
}

node_window window_of_rows(const csr_pattern& pattern, const node_window& rows, const node_window& columns) {
    if (!rows.is_shared()) return rows;
    const std::int64_t* start = pattern.start.read().data() + rows.below();
    const std::int32_t* column = pattern.column.read().data();
    rank_link::index_lists offered(rows.link().ranks);
    for (std::int64_t row = rows.own().first; row < rows.own().last; ++row, ++start) {
        for (const std::int64_t j : std::span(column + start[0], column + start[1])) {
            if (columns.own().contains(j)) continue;
            auto& list = offered[to_bits(std::ranges::upper_bound(columns.cuts(), j) - columns.cuts().begin() - 1)];
            if (list.empty() || list.back() != row) list.push_back(row);
        }
    }
    std::vector<std::int64_t> ghosts;
    for (const std::vector<std::int64_t>& list : rows.link().trade(offered))
        ghosts.insert(ghosts.end(), list.begin(), list.end());
    return rows.with(rows.cuts(), std::move(ghosts));
}

shared_pattern in_window(const shared_pattern& from, std::int64_t first, const node_window& rows,
                         const node_window* columns) {
    if (!rows.is_shared()) return from;
    csr_pattern laid_out{from->target, columns != nullptr ? columns->size() : from->columns,
                         array<std::int64_t>(rows.size() + 1), from->column};
    const std::int64_t* start = from->start.read().data() + first;
    for (std::int64_t row = -rows.below(); std::int64_t& place : laid_out.start.write())
        place = start[std::clamp<std::int64_t>(row++, 0, rows.own().size())];
    if (columns != nullptr)
        for (std::int32_t& column : laid_out.column.write())
            column = static_cast<std::int32_t>(columns->place_of(column));
    return std::make_shared<const csr_pattern>(std::move(laid_out));
}

} // namespace orime::detail
