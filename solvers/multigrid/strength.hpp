// Finds the strong connections of a level, along which its errors are smooth.
#pragma once

#include "solvers/multigrid/block_matrix.hpp"
#include "solvers/multigrid/node_window.hpp"

namespace orime::detail {

/// A node's row has the node itself, unless the smoother solves it alone. Then it is empty, and nothing leads to it.
struct strength_graph {
    shared_pattern pattern;
    array<float> weight;
};

/// `a` has been brought to a unit diagonal by `scale`. The near-null vectors, of which each row has an equal number,
/// are cleared in the rows that are almost all diagonal, such as those of a penalty.
template <std::floating_point Real>
strength_graph find_strong_connections(const block_matrix<float>& a, const node_window& nodes, const array<Real>& scale,
                                       array<Real>& near_null);

} // namespace orime::detail
