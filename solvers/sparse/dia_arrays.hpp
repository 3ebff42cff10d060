// The DIA format: a few full diagonals, with no column indices. Of an exactly symmetric matrix only the upper ones
// are kept, and the second reading of each entry comes from the cache.
#pragma once

#include "solvers/sparse/checked_csr.hpp"

#include <orime/array.hpp>

namespace orime::detail {

/// Entry (i, i + offset[d]) is value[base[d] + i], if that column is inside the matrix. The offsets ascend.
template <real T>
struct diagonals {
    array<std::int32_t> offset;
    array<std::int64_t> base;
    array<T> value;
};

template <real T>
struct dia_arrays : diagonals<T> {
    /// Every entry must lie on one of the diagonals.
    dia_arrays(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets);

    void fill(const checked_csr<T>& matrix);

    bool is_halved;
    int first_kept; ///< The diagonals before this one are their mirrors.
};

extern template struct dia_arrays<float>;
extern template struct dia_arrays<double>;
extern template struct dia_arrays<double_float>;

} // namespace orime::detail
