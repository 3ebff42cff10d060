// Groups a level's nodes into aggregates, each of which becomes a node of the next level.
#pragma once

#include "solvers/multigrid/strength.hpp"

namespace orime::detail {

struct aggregates {
    /// It has a row for each node, and a column for each aggregate of all ranks. A node is in one aggregate at most.
    csr_pattern members;
    node_cuts cuts; ///< They are numbered as their roots are, and each rank has the roots of one run.
};

aggregates aggregate(const strength_graph& graph, const node_window& nodes);

} // namespace orime::detail
