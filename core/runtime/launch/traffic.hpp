// Estimates the memory traffic of a loop, from which the profile works out its bandwidth.
#pragma once

#include "core/runtime/resolve/resolved_loop.hpp"

namespace orime::detail {

/// Returns the least traffic: each field that is read or written moves once, for as many elements as can be accessed.
double estimate_bytes(const resolved_loop& work);

} // namespace orime::detail
