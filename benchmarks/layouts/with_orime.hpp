// The workloads on Orime: one source for every layout and device.
#pragma once

#include "workloads.hpp"

#include <orime/device.hpp>

namespace layouts {

contender with_orime(const inputs& given, layout arrangement, bool himeno, const orime::device& device);

/// Puts the records in a data region, and waits. The region lasts as long as the result.
std::function<void()> upload(inputs& given, layout arrangement, const orime::device& device);

} // namespace layouts
