#include "solvers/sparse/find_diagonals.hpp"

#include "solvers/sparse/rows.hpp"

#include <set>

namespace orime::detail {
namespace {

/// Gives a row with an entry on none of the diagonals, or -1.
std::int64_t find_uncovered_row(const sparse_pattern& pattern, const array<std::int32_t>& offsets) {
    const auto row_if_uncovered = [](auto i, auto start, auto column, auto offset) {
        auto k = local(i, std::int64_t{0});
        k = start[i];
        for (auto d : range(0, offset.size())) when(k < start[i + 1], [&] { k += column[k] == i + offset[d]; });
        return select(k < start[i + 1], i + 1, 0);
    };
    return pattern.check("stray_row", pattern.rows())
               .with(pattern.start, pattern.column, offsets)
               .max(unvectorised(row_if_uncovered))
               .get() -
           1;
}

/// Adds the offsets of the rows `first`, `first + step` and so on.
void add_offsets(const sparse_pattern& pattern, std::int64_t first, std::int64_t step, std::set<std::int32_t>& found) {
    constexpr std::int32_t no_entry = INT32_MIN;
    const std::int64_t count = (pattern.rows() - 1 - first) / step + 1;
    const std::int64_t width = std::max<std::int64_t>(1, pattern.longest_row()); // A rehearsal must see the loop too.
    array<std::int32_t> table(count * width);
    pattern.check("sample_rows", table.size())
        .with(first, step, width, pattern.start, pattern.column, table)
        .run(unvectorised([](auto cell, auto first, auto step, auto width, auto start, auto column, auto table) {
            const auto i = first + cell / width * step;
            const auto k = start[i] + cell % width;
            table[cell] = select(k < start[i + 1], [&] { return cast<std::int32_t>(column[k] - i); }, int{no_entry});
        }));
    const std::span<const std::int32_t> offsets = table.read();
    found.insert(offsets.begin(), offsets.end());
    found.erase(no_entry);
}

} // namespace

// A sample of the rows proposes the diagonals, and the device checks all rows against them.
std::vector<std::int32_t> find_diagonals(const sparse_pattern& pattern) {
    constexpr std::int64_t samples = 200;
    if (pattern.has_long_rows() || pattern.entries() == 0) return {};
    const std::int64_t most = 4 * pattern.entries() / (3 * pattern.rows());
    std::set<std::int32_t> found;
    add_offsets(pattern, 0, pattern.rows() / samples + 1, found);
    while (std::ssize(found) <= most) {
        std::vector<std::int32_t> offsets(found.begin(), found.end());
        const std::int64_t uncovered = find_uncovered_row(pattern, array(offsets));
        if (uncovered < 0) return offsets;
        add_offsets(pattern, uncovered, pattern.rows(), found);
    }
    return {};
}

} // namespace orime::detail
