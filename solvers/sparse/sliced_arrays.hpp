// The arrays of sliced ELLPACK, filled on the device. slicing.hpp has the layout. Where columns come in runs, as with
// several unknowns to a node, only the first column of each run is stored.
#pragma once

#include "solvers/sparse/checked_csr.hpp"
#include "solvers/sparse/rows.hpp"
#include "solvers/sparse/slicing.hpp"

namespace orime::detail {

template <real T>
struct sliced_arrays {
    array<std::int64_t> slice_start;
    array<std::uint8_t> row_in_window;
    array<std::int32_t> column;
    array<T> value;
};

/// The place of a row's first entry, in an array that has one element for every `Run` entries.
template <int Height, int Run>
auto first_place(auto position, auto slice_start) {
    const auto at = cast<std::uint64_t>(position);
    return cast<std::int64_t>(cast<std::uint64_t>(slice_start[at / Height]) / Run + at % Height);
}

auto row_at(auto position, auto row_in_window) { return (position & -slicing::window) + row_in_window[position]; }

template <real T, int Height, int Run>
sliced_arrays<T> fill_slices(const checked_csr<T>& matrix, const device& target, const slicing& plan) {
    sliced_arrays<T> a{array(plan.slice_start), array(plan.row_in_window),
                       array<std::int32_t>(plan.padded_entries() / Run), array<T>(plan.padded_entries())};
    device_rows{target, matrix.rows()}
        .with("slice", matrix.start(), matrix.column(), matrix.value(), a.slice_start, a.row_in_window, a.column,
              a.value)
        .run([](auto position, auto start, auto csr_column, auto csr_value, auto slice_start, auto row_in_window,
                auto column, auto value) {
            const auto row = row_at(position, row_in_window);
            auto next_column = first_place<Height, Run>(position, slice_start);
            auto next_value = first_place<Height, 1>(position, slice_start);
            for (auto k : range(start[row], start[row + 1], Run)) {
                column[next_column] = csr_column[k];
                next_column += Height;
                for (int e = 0; e < Run; ++e, next_value += Height) value[next_value] = csr_value[k + e];
            }
        });
    return a;
}

} // namespace orime::detail
