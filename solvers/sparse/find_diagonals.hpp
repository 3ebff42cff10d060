// Finds out whether a matrix lies on a few diagonals.
#pragma once

#include "solvers/sparse/sparse_pattern.hpp"

namespace orime::detail {

/// Their offsets, column - row, ascending. Empty unless the entries fill three quarters of them, and none repeats.
std::vector<std::int32_t> find_diagonals(const sparse_pattern& matrix);

} // namespace orime::detail
