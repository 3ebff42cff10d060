/// \file
/// What a solver with preconditioner::multigrid can be told of its matrix, and what it tells of its levels.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace orime {

/// Up to 16 vectors that A takes almost to zero away from the boundary, each with a number for each row.
using near_null_vectors = std::vector<std::vector<double>>;

///@{
/// Returns the translations and rotations of a mesh, which are the near-null vectors of elasticity. `coordinates` has
/// those of each node side by side, as the matrix has the node's displacements.
/// \throws input_error unless `dimensions` is 1, 2 or 3, and each node has that many finite coordinates.
[[nodiscard]] near_null_vectors rigid_body_modes(std::span<const double> coordinates, int dimensions);
[[nodiscard]] near_null_vectors rigid_body_modes(std::span<const float> coordinates, int dimensions);
///@}

/// The size of one level of a multigrid.
struct multigrid_level {
    std::int64_t rows = 0;     ///< The number of its matrix's rows.
    std::int64_t nonzeros = 0; ///< The number of entries that are stored.

    /// Compares both members.
    friend bool operator==(const multigrid_level&, const multigrid_level&) = default;
};

} // namespace orime
