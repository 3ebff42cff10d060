// Brings a level to a unit diagonal, and to floats.
//
// A coarse row is a sum of fine ones that nearly cancel. Its *magnitude* is what its diagonal would be if they did not.
// A diagonal that is only rounding noise beside that belongs to a null vector of A, which must not be amplified.
#pragma once

#include "solvers/multigrid/block_matrix.hpp"

namespace orime::detail {

template <std::floating_point Real>
inline constexpr Real noise_in_magnitude = std::same_as<Real, double> ? 0x1p-42F : 0x1p-19F;

/// Gives 1 / sqrt(diagonal), or zero for a row that is to be left out. The finest level fills in an empty `magnitude`.
template <std::floating_point Real>
array<Real> find_scale(const block_view<Real>& a, array<Real>& magnitude);

template <std::floating_point Real>
array<Real> restrict_magnitude(const block_matrix<Real>& restriction, const array<Real>& magnitude);

/// Each is the largest sum of magnitudes in a row, which no eigenvalue exceeds.
struct level_norms {
    float of_matrix;
    float of_change;
};

/// Scales the rows and the columns into `to`, and compares them with what that held.
template <std::floating_point Real>
level_norms scale_to_floats(const block_view<Real>& from, const array<Real>& scale, block_matrix<float>& to);

/// Makes from P^T the two matrices that lead between the scaled levels. `source` gives each entry's position in P.
template <std::floating_point Real>
void scale_transfers(const block_matrix<Real>& from, const array<std::uint32_t>& source, const array<Real>& fine_scale,
                     const array<Real>& coarse_scale, block_matrix<float>& restriction,
                     block_matrix<float>& prolongation);

} // namespace orime::detail
