// Groups a level's nodes into aggregates, each of which becomes a node of the next level.
#pragma once

#include "solvers/multigrid/strength.hpp"

namespace orime::detail {

/// Gives a pattern with a row for each node, and a column for each aggregate. A node is in one aggregate at most.
csr_pattern aggregate(const strength_graph& graph);

} // namespace orime::detail
