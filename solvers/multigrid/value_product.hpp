// The numeric half of a sparse matrix product.
#pragma once

#include "solvers/multigrid/block_matrix.hpp"

namespace orime::detail {

/// Gives a b, on the pattern that multiply_patterns found in the same style. Each number is summed in the order of a's
/// columns.
template <std::floating_point Real>
block_matrix<Real> multiply_values(const block_view<Real>& a, const block_view<Real>& b, shared_pattern pattern,
                                   device_kind style);

} // namespace orime::detail
