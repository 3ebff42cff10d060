// Sets up a solver on a matrix whose rows are distributed among ranks.
#pragma once

#include "distributed/local_rows.hpp"
#include "solvers/krylov/solver_parts.hpp"

#include <orime/mpi/solvers.hpp>

namespace orime::detail {

/// One rank alone has no share, so that its graphs need no host.
[[nodiscard]] device_rows rows_of(const mpi::partition& rows);

template <real T>
struct parts_over_ranks {
    solver_parts<T> parts;
    std::int64_t ghosts; ///< Each product gets so many elements of x from other ranks.
};

/// It is collective, and reuses the storage of its arguments. The pattern must be checked, and the values finite.
template <real T>
parts_over_ranks<T> set_up_over_ranks(const mpi::partition& rows, local_pattern pattern, std::vector<T> values,
                                      krylov_method method, const mpi::solver_setup& setup);

} // namespace orime::detail
