// Turns a rank's share of a loop into loops that one device runs, and a call on the host that ends a reduction.
#pragma once

#include <orime/detail/loop_request.hpp>

namespace orime::detail {

/// The caller must not hold the lock, because this waits for other processes.
void submit_shared(loop_request request);

} // namespace orime::detail
