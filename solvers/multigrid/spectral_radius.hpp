// Estimates the largest eigenvalue of a level's matrix.
#pragma once

#include "solvers/multigrid/v_cycle.hpp"

namespace orime::detail {

/// The matrix must be symmetric, and `bound` no less than its eigenvalues. It uses the level's vectors.
float estimate_radius(cycle_level& level, float bound, device_kind style);

} // namespace orime::detail
