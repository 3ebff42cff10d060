// What CG learns about A before it iterates: its scale, and the weights of the preconditioner.
#pragma once

#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

#include <orime/cg.hpp>

namespace orime::detail {

template <real T>
struct conditioning {
    int root_exponent = 0; ///< See iteration.hpp.
    bool may_be_definite = true;
    array<T> jacobi_weights = {}; ///< root / diagonal, if Jacobi was asked for.
};

/// Throws input_error for a diagonal that is not finite or, with Jacobi, that has a zero.
template <real T>
conditioning<T> condition_by_diagonal(const array<T>& diagonal, const device_rows& rows, preconditioner kind);

/// For an operator without a diagonal: it is applied once to learn its scale.
template <real T>
conditioning<T> condition_by_probe(const product<T>& multiply, const device_rows& rows);

} // namespace orime::detail
