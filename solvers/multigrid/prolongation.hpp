// The two factors of smoothed aggregation's prolongation, P = (I - omega D^-1 F) T.
#pragma once

#include "solvers/multigrid/block_matrix.hpp"

namespace orime::detail {

template <std::floating_point Real>
struct tentative_prolongation {
    block_matrix<Real> matrix;
    array<Real> coarse_near_null; ///< The matrix takes these to the given ones.
};

/// Gives T, whose columns are the near-null vectors, made orthonormal in each aggregate. A vector that depends on the
/// earlier ones there leaves a column of zeros. `shape` has the pattern that aggregate() gave, with all members
/// of the `own` aggregates.
template <std::floating_point Real>
tentative_prolongation<Real> orthonormalise(const block_shape& shape, index_run own, const array<Real>& near_null);

/// Gives I - omega D^-1 F, where F is A on the `strong` pattern, and `scale` is D^-1/2. If there is a `near_null`
/// vector, the weak entries are added to the diagonal so that F acts on it as A does.
template <std::floating_point Real>
block_matrix<Real> damped_jacobi(const block_view<Real>& a, shared_pattern strong, const array<Real>& scale, Real omega,
                                 const array<Real>& near_null);

} // namespace orime::detail
