// cuSPARSE's sliced ELLPACK format: each slice of 32 rows is stored column by column, padded to its longest row.
#pragma once

#include <algorithm>
#include <vector>

#include "linear_system.hpp"

namespace yardsticks {

struct sliced_ellpack {
    static constexpr int slice_rows = 32;
    static constexpr int padding_column = -1;

    std::vector<int> slice_start{0};
    std::vector<int> column;
    std::vector<double> value;

    explicit sliced_ellpack(const csr_matrix& a) {
        for (int first = 0; first < a.rows; first += slice_rows) {
            int width = 0;
            for (int i = first; i < std::min(first + slice_rows, a.rows); ++i)
                width = std::max(width, a.start[i + 1] - a.start[i]);
            slice_start.push_back(slice_start.back() + width * slice_rows);
        }
        column.assign(slice_start.back(), padding_column);
        value.assign(slice_start.back(), 0.0);
        for (int i = 0; i < a.rows; ++i) {
            int place = slice_start[i / slice_rows] + i % slice_rows;
            for (int k = a.start[i]; k < a.start[i + 1]; ++k, place += slice_rows) {
                column[place] = a.column[k];
                value[place] = a.value[k];
            }
        }
    }
};

} // namespace yardsticks
