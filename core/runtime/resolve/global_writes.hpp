// Finds a kernel that counts or sums in a global or static variable, which no trace shows and no GPU would do.
#pragma once

#include "core/ir/traced_kernel.hpp"

namespace orime::detail {

/// Throws kernel_error if some number among the variables of the kernel's program or plug-in grows with each trace.
void refuse_global_writes(const traced_kernel& kernel);

} // namespace orime::detail
