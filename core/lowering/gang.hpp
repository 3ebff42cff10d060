// Turns a gang's kernel, whose steps are nested loops, into the code that each lane of a group runs.
#pragma once

#include "core/lowering/lower.hpp"

namespace orime::detail {

ir::function spread_over_lanes(const ir::function& body, const recipe& order);

} // namespace orime::detail
