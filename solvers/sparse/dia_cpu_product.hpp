// A CPU's product with some diagonals, which need not make a square matrix.
#pragma once

#include "solvers/sparse/dia_arrays.hpp"

namespace orime::detail {

/// Sets y = A x in some of `all` rows. If it `continues`, their sums start from y.
template <real T>
void multiply_diagonals(const device_rows& all, index_run rows, bool continues, const diagonals<T>& a,
                        vector_ref<const T> x, array<T>& y);

} // namespace orime::detail
