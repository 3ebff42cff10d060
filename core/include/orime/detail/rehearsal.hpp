// Compiles the kernels of several loops side by side, before they are launched one after another.
#pragma once

#include <orime/device.hpp>

#include <cstdint>
#include <functional>

namespace orime::detail {

/// Calls `launches`, whose loops and graphs do not run: their results keep their values, and new ones are zero. Then it
/// compiles the kernels that they would have needed. If `items` is given, each loop counts as that long.
/// On a device that compiles nothing, it does nothing.
void rehearse(const device& target, const std::function<void()>& launches, std::int64_t items = 0);

} // namespace orime::detail
