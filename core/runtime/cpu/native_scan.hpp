// Scans on the host in one pass over memory: threads take batches of tiles in order, and pass the running sum along.
// core/lowering/scan.cpp adds in the same order on a device.
#pragma once

#include "core/runtime/bind/binding.hpp"

namespace orime::detail {

/// `function` is the kernel's native variant, which stores the values of a range of items.
void plan_native_scan(device_state& device, bound_loop& work, native_function function, bool is_serial, plan& result);

} // namespace orime::detail
