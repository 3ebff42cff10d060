// Finds out whether a matrix lies on a few diagonals.
#pragma once

#include "solvers/sparse/sparse_pattern.hpp"

namespace orime::detail {

/// Gives their offsets, column - row, ascending. The list is empty unless the entries fill three quarters of the
/// diagonals, and no row is long.
std::vector<std::int32_t> find_diagonals(const sparse_pattern& pattern);

} // namespace orime::detail
