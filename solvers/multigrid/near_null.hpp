// The user's near-null vectors, checked and laid out for the multigrid.
#pragma once

#include "solvers/sparse/rows.hpp"

#include <orime/multigrid.hpp>

namespace orime::detail {

inline constexpr std::size_t most_near_null_vectors = 16;

/// Throws input_error unless there are few enough, and each has a finite number for each row.
void check_near_null(const near_null_vectors& vectors, std::int64_t rows);

/// Gives the number of unknowns at a node: the largest for which each unknown has a vector that moves it alone.
int unknowns_per_node(const near_null_vectors& vectors);

/// Gives each row's numbers side by side. Without any vectors, there is one of ones.
template <std::floating_point Real>
array<Real> interleave(const near_null_vectors& vectors, const device_rows& rows);

} // namespace orime::detail
