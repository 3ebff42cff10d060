#include "solvers/sparse/find_diagonals.hpp"

#include "solvers/sparse/rows.hpp"

#include <set>

namespace orime::detail {
namespace {

/// A row with an entry on none of the diagonals, or -1.
std::int64_t find_stray_row(const sparse_pattern& matrix, const array<std::int32_t>& offsets) {
    const auto own_number_if_stray = [](auto i, auto start, auto column, auto offset) {
        auto k = local(i, std::int64_t{0});
        k = start[i];
        for (auto d : range(0, offset.size())) when(k < start[i + 1], [&] { k += column[k] == i + offset[d]; });
        return select(k < start[i + 1], i, -1);
    };
    return device_rows{matrix.target(), matrix.rows()}
        .with("stray_row", matrix.start(), matrix.column(), offsets)
        .max(unvectorised(own_number_if_stray))
        .get();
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
        const std::int64_t stray = find_stray_row(matrix, array(offsets));
        if (stray < 0) return offsets;
        add_row(stray);
    }
    return {};
}

} // namespace orime::detail
