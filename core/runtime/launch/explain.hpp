// Implements ORIME_EXPLAIN, which prints what the runtime inferred and chose for a loop.
#pragma once

#include "core/runtime/bind/binding.hpp"

namespace orime::detail {

/// Prints only once for each loop and device.
void explain(const bound_loop& loop, device_state& device, std::span<const launch> launches);

} // namespace orime::detail
