// The rows and columns of a sparse matrix, on a device.
#pragma once

#include "solvers/sparse/rows.hpp"

namespace orime::detail {

/// No column repeats within a row.
struct csr_pattern {
    device target;
    std::int64_t columns = 0;
    array<std::int64_t> start = {}; ///< Where each row starts, followed by the total.
    array<std::int32_t> column = {};

    [[nodiscard]] std::int64_t rows() const { return start.size() - 1; }
    [[nodiscard]] std::int64_t entries() const { return column.size(); }

    /// Returns a loop over the rows, whose kernel takes `start` and `column` after its index.
    [[nodiscard]] auto each_row(std::string_view label) const {
        return device_rows{target, rows()}.with(label, start, column);
    }

    /// Turns the length of each row, which `start` holds, into its start, and makes room for the columns.
    void allocate_rows();
};

} // namespace orime::detail
