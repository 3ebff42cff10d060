// Places the barriers of a gang's kernel: one goes between any two accesses that could race on an element.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail {

/// The level at which a statement runs. At gang and worker level, all lanes compute alike, and only the first stores.
enum class gang_level { gang, worker, lane };

constexpr gang_level level_inside(opcode opener, gang_level outside) {
    if (!ir::spreads_lanes(opener)) return outside;
    return opener == opcode::each_worker ? gang_level::worker : gang_level::lane;
}

/// Marks the statements that need a barrier before them. `aliased` says that a written argument overlaps another.
ir::per_value<bool> place_barriers(const ir::function& body, bool aliased);

} // namespace orime::detail
