// Before a kernel's first launch, both of its forms run a few made-up items on the check device. The interpreter goes
// first, so the native form runs only where that has found the items safe.
#pragma once

#include "core/runtime/bind/binding.hpp"

namespace orime::detail::check {

/// Calls attempt(loop, is_first) for a few loops of one item, which resemble `real` but have memory of their own.
/// It rethrows a kernel_error, and ignores Orime's other errors.
void for_each_made_up_loop(const resolved_loop& real, const std::function<void(bound_loop&, bool)>& attempt);

} // namespace orime::detail::check
