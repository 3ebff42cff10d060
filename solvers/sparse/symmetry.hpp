// Exact symmetry, found on the device. It lets a format keep half of a matrix, and spares the host its own check.
#pragma once

#include "solvers/sparse/checked_csr.hpp"

#include <orime/device.hpp>

namespace orime::detail {

/// Whether every entry has an equal one across the diagonal, and no column repeats within a row.
template <real T>
bool is_symmetric(const checked_csr<T>& matrix);

} // namespace orime::detail
