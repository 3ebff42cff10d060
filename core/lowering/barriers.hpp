// Finds where the lanes of a gang must wait for each other: between two accesses that could touch one element.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail {

/// Who runs a statement. Above the lanes, all compute the same values, and the first of them stores.
enum class gang_level { gang, worker, lane };

constexpr gang_level level_inside(opcode opener, gang_level outside) {
    if (!ir::spreads_lanes(opener)) return outside;
    return opener == opcode::each_worker ? gang_level::worker : gang_level::lane;
}

/// The statements that need a barrier before them. `aliased`: a written argument overlaps another.
ir::per_value<bool> place_barriers(const ir::function& body, bool aliased);

} // namespace orime::detail
