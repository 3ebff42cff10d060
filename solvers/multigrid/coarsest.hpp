// Inverts the coarsest level on the host, where so small a matrix takes less time than its launches would.
#pragma once

#include "solvers/multigrid/v_cycle.hpp"

namespace orime::detail {

/// Sets the level's prolongation and restriction to triangles whose product inverts the scaled matrix. If that is
/// singular, the product solves the systems that have a solution. For CG, it is never indefinite.
template <std::floating_point Real>
void invert_coarsest(const block_view<Real>& a, const array<Real>& scale, const array<Real>& magnitude, bool is_for_cg,
                     cycle_level& level);

} // namespace orime::detail
