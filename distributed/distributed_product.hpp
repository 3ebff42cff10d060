// y = A x for one rank's rows.
//
// The diagonal block is multiplied in the format that it would have on one device, overlapped with the halo exchange.
// A sum must take its columns in order. So the terms of later ranks' columns are added afterwards, and those of earlier
// ranks' come first if the format can go on from them. Otherwise, their rows are summed anew.
#pragma once

#include "distributed/local_rows.hpp"
#include "solvers/sparse/product.hpp"

namespace orime::detail {

template <real T>
struct distributed_matrix {
    product<T> multiply;
    array<T> diagonal;
    std::int64_t ghosts;
};

/// It is collective, and reuses the storage of its arguments. The pattern must be checked, and the values finite.
template <real T>
distributed_matrix<T> distribute_matrix(const mpi::partition& rows, local_pattern pattern, std::vector<T> values);

} // namespace orime::detail
