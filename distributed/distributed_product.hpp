// y = A x for one rank's rows.
//
// The diagonal block is multiplied in the format that it would have on one device, overlapped with the halo
// exchange. The rows that reach beyond the block are then summed anew, whole and in the order of their columns.
#pragma once

#include "distributed/local_rows.hpp"
#include "solvers/sparse/product.hpp"

#include <orime/cg.hpp>

namespace orime::detail {

template <real T>
struct distributed_matrix {
    product<T> multiply;
    array<T> diagonal;
};

/// It is collective, and reuses the storage of its arguments. The pattern must be checked, and the values finite.
template <real T>
distributed_matrix<T> distribute_matrix(const mpi::partition& rows, local_pattern pattern, std::vector<T> values);

/// Does the same, and sets up a solver on the result. It is defined in cg.cpp.
template <real T>
cg_solver<T> solver_from(const mpi::partition& rows, local_pattern pattern, std::vector<T> values, preconditioner kind);

} // namespace orime::detail
