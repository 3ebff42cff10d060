// The DIA format: a few full diagonals, with no column indices. Of an exactly symmetric matrix only the upper ones
// are kept, and the second reading of each entry comes from the cache.
#pragma once

#include "solvers/sparse/checked_csr.hpp"

#include <orime/array.hpp>

namespace orime::detail {

/// Entry (i, i + offset[d]) is value[base[d] + i], if that column is inside the matrix. The offsets ascend.
template <real T>
struct dia_arrays {
    array<std::int32_t> offset;
    array<std::int64_t> base;
    array<T> value;
};

/// Every entry must lie on one of the diagonals, and no column may repeat within a row.
template <real T>
dia_arrays<T> fill_diagonals(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets);

} // namespace orime::detail
