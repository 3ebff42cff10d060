// Before a kernel's first launch, both of its forms run a few made-up items on the check device. The interpreter goes
// first, so the native form runs only where that has found the items safe. Callers hold the runtime's lock.
#pragma once

#include "core/ir/traced_kernel.hpp"

namespace orime::detail {

/// Throws kernel_error if the two forms give different results, or if a reduction does not commute. `work` is the
/// launch that has asked for this version of its kernel; none of its memory is touched.
void run_trial(const step& work, traced_kernel& kernel);

} // namespace orime::detail
