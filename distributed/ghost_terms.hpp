// The terms of a rank's row sums whose columns belong to other ranks.
#pragma once

#include "solvers/sparse/dia_cpu_product.hpp"

namespace orime::detail {

/// Lists some rows' terms, by the numbers of their ghosts.
template <real T>
struct term_list {
    /// The rows ascend. `terms` are in the user's order, in which those of one ghost are added.
    void add_row(std::int64_t row, std::vector<std::pair<std::int32_t, T>> terms);

    std::vector<std::int32_t> rows, ghosts;
    std::vector<std::int64_t> starts{0};
    std::vector<T> values;
};

/// They are kept in CSR or, on a CPU, as diagonals if they form few, as those of a slab of a grid do.
template <real T>
class ghost_terms {
public:
    ghost_terms(device_rows all, const term_list<T>& terms);

    /// Sets y to the sums in these rows. If it `continues`, they start from y.
    void launch(bool continues, std::span<const T> ghosts, array<T>& y) const;

private:
    device_rows all_;
    index_run band_; ///< The diagonals cover these rows.
    diagonals<T> diagonals_;
    array<std::int32_t> row_, ghost_;
    array<std::int64_t> start_;
    array<T> value_;
};

} // namespace orime::detail
