// Runs one loop at once. This is the path of every launch outside a prepared graph.
#pragma once

#include <orime/detail/loop_request.hpp>

namespace orime::detail {

enum class launch_origin {
    program,
    graph,               ///< The user's memory must be in a data region.
    graph_with_host_step ///< As above, and operations on scalars that are current on the host run there.
};

/// It takes the lock itself.
void execute(loop_request&& request, launch_origin origin = launch_origin::program);

} // namespace orime::detail
