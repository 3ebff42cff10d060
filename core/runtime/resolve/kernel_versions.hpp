// A kernel may read globals, which its trace holds as constants. Unless it is known not to, each launch traces it
// again, and it has one version for each set of values that it has been seen with.
#pragma once

#include "core/runtime/resolve/resolved_loop.hpp"

namespace orime::detail {

/// Returns the version that suits the globals now. Throws kernel_error, naming the loop, if the kernel is refused.
traced_kernel& trace_anew(const loop_request& work);

} // namespace orime::detail
