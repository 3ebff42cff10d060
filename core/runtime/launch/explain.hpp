// Implements ORIME_EXPLAIN, which prints what the runtime inferred and chose for a loop.
#pragma once

#include "core/runtime/resolve/resolved_loop.hpp"

namespace orime::detail {

/// Prints only once for each loop and device.
void explain(const resolved_loop& work, device_state& device, std::span<const launch> launches);

} // namespace orime::detail
