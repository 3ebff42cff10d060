// Brings the user's matrix into the form of a multigrid's level.
#pragma once

#include "solvers/multigrid/block_matrix.hpp"
#include "solvers/multigrid/node_window.hpp"
#include "solvers/sparse/checked_csr.hpp"

namespace orime::detail {

/// A device that runs the other precisions may have no doubles.
template <real T>
using set_up_precision = std::conditional_t<std::same_as<T, double>, double, float>;

/// Groups the rows and columns into nodes of `size`. A dense row keeps only its diagonal.
block_shape finest_shape(const std::shared_ptr<const sparse_pattern>& pattern, const node_window& held, int size);

/// Each row gets the sign that makes its diagonal positive. Dense and `fixed` rows lose their other entries, and so do
/// their columns. Each dense one costs the solver two iterations or so. `fixed` has the own rows, or is empty.
template <real T>
block_matrix<set_up_precision<T>> finest_values(const checked_csr<T>& matrix, const array<T>& fixed,
                                                const block_shape& shape, const node_window& held);

} // namespace orime::detail
