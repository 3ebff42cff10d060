// A kernel may read globals, which its trace holds as constants. Unless it is known not to, each launch traces it
// again, and it has one version for each set of values that it has been seen with.
// Callers hold the runtime's lock.
#pragma once

#include "core/ir/traced_kernel.hpp"

namespace orime::detail {

/// Makes the version that is right at this moment the step's `code->traced`, and gives it. Throws kernel_error, naming
/// the loop, if the kernel is refused.
const traced_kernel& trace_anew(const step& work);

} // namespace orime::detail
