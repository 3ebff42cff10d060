#include "solvers/sparse/find_diagonals.hpp"

#include "solvers/sparse/rows.hpp"

#include <set>

namespace orime::detail {
namespace {

/// Gives a row with an entry on none of the diagonals, or -1.
std::int64_t find_uncovered_row(const sparse_pattern& matrix, const array<std::int32_t>& offsets) {
    const auto row_if_uncovered = [](auto i, auto start, auto column, auto offset) {
        auto k = local(i, std::int64_t{0});
        k = start[i];
        for (auto d : range(0, offset.size())) when(k < start[i + 1], [&] { k += column[k] == i + offset[d]; });
        return select(k < start[i + 1], i + 1, 0);
    };
    return matrix.check_rows("stray_row")
               .with(matrix.start(), matrix.column(), offsets)
               .max(unvectorised(row_if_uncovered))
               .get() -
           1;
}

} // namespace

// A sample of the rows proposes the diagonals, and the device checks all rows against them.
std::vector<std::int32_t> find_diagonals(const sparse_pattern& matrix) {
    constexpr std::int64_t samples = 200;
    if (matrix.repeats_columns() || matrix.column().empty()) return {};
    const std::int64_t most = 4 * std::ssize(matrix.column()) / (3 * matrix.rows());
    const std::int64_t* start = matrix.start().data();
    const std::int32_t* column = matrix.column().data();
    std::set<std::int32_t> found;
    const auto add_row = [&](std::int64_t row) {
        for (std::int64_t k = start[row]; k < start[row + 1]; ++k)
            found.insert(static_cast<std::int32_t>(column[k] - row));
    };
    for (std::int64_t row = 0; row < matrix.rows() && std::ssize(found) <= most; row += matrix.rows() / samples + 1)
        add_row(row);
    while (std::ssize(found) <= most) {
        std::vector<std::int32_t> offsets(found.begin(), found.end());
        const std::int64_t uncovered = find_uncovered_row(matrix, array(offsets));
        if (uncovered < 0) return offsets;
        add_row(uncovered);
    }
    return {};
}

} // namespace orime::detail
