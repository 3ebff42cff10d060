// Checks the rules for a gang's lanes and workers that the C++ types cannot enforce.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::ir {

/// Throws kernel_error for a use of lanes or workers that would differ between a GPU and a CPU.
void check_gang_rules(const function& code);

} // namespace orime::detail::ir
