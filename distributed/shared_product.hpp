// y = A x for one rank's rows.
//
// The square block of its own columns is multiplied in the format that it would have on one device, while the halo
// travels. The rows that reach beyond the block are then summed anew, whole and in the order of their columns.
#pragma once

#include "distributed/own_rows.hpp"
#include "solvers/sparse/product.hpp"

#include <orime/cg.hpp>

namespace orime::detail {

template <real T>
struct shared_matrix {
    product<T> multiply;
    array<T> diagonal;
};

/// Collective. The pattern has been checked, and the values are finite. It takes both apart in place.
template <real T>
shared_matrix<T> share_matrix(const mpi::partition& rows, own_pattern pattern, std::vector<T> values);

/// The same, as far as the solver. In cg.cpp.
template <real T>
cg_solver<T> solver_from(const mpi::partition& rows, own_pattern pattern, std::vector<T> values, preconditioner kind);

} // namespace orime::detail
