// Turns a gang's kernel, in which `each` and `workers` are nested loops, into the SIMT code that each lane runs.
#pragma once

#include "core/lowering/kernel_key.hpp"

namespace orime::detail {

ir::function spread_over_lanes(const ir::function& body, const kernel_key& key);

} // namespace orime::detail
