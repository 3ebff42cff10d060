// Compiles the kernels of several loops side by side, before they are launched one after another.
#pragma once

#include <orime/device.hpp>

#include <cstdint>
#include <functional>
#include <span>

namespace orime::detail {

/// Calls `launches`, whose loops and graphs do not run: their results keep their values, and new ones are zero. Then it
/// compiles the kernels that they would have needed. It does so for each of `lengths`, and each loop counts as that
/// long, or keeps its own length if that is 0. On a device that compiles nothing, it does nothing.
void rehearse(const device& target, const std::function<void()>& launches, std::span<const std::int64_t> lengths);

} // namespace orime::detail
