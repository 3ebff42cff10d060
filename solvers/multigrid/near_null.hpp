// The user's near-null vectors, checked and laid out for the multigrid.
#pragma once

#include "solvers/multigrid/node_window.hpp"

#include <orime/multigrid.hpp>

namespace orime::detail {

inline constexpr std::size_t most_near_null_vectors = 16;

/// Throws input_error unless there are few enough, and each has a finite number for each row.
void check_near_null(const near_null_vectors& vectors, index_run rows);

/// Throws input_error unless the `total` coordinates make whole nodes, and these, which start at `first`, are finite.
void check_coordinates(std::span<const double> coordinates, int dimensions, std::int64_t first, std::int64_t total);

/// Gives the number of unknowns at a node: the largest for which each unknown has a vector that moves it alone.
/// Over ranks, the vectors have the rows with these `numbers`, out of `total`.
int unknowns_per_node(const near_null_vectors& vectors, std::int64_t total, std::span<const std::int64_t> numbers = {},
                      const rank_link* link = nullptr);

/// Gives each row's numbers side by side, from vectors of the own rows. Without any, there is one of ones.
template <std::floating_point Real>
array<Real> interleave(const near_null_vectors& vectors, const node_window& nodes, int size);

} // namespace orime::detail
