// The test of require_symmetric.hpp, on the device. It settles the usual cases, and leaves the others to the host.
#pragma once

#include "solvers/sparse/checked_csr.hpp"

namespace orime::detail {

/// Gives the diagonal of each row that has no other nonzero, and zero for the others, or nothing if there is no such
/// row.
template <real T>
std::optional<array<T>> find_fixed_rows(const checked_csr<T>& matrix);

/// Throws input_error unless the matrix is symmetric up to rounding. Gives the fixed rows, if their columns keep it
/// from being so.
template <real T>
std::optional<array<T>> require_symmetric(const checked_csr<T>& matrix);

} // namespace orime::detail
