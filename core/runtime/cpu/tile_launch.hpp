// Runs a reduction whose leaves are tiles. To the kernel's native form, each tile is a loop of one leaf.
#pragma once

#include "core/runtime/bind/binding.hpp"

namespace orime::detail {

/// The arguments of `loop` end with its partial results and a lane_window. The launch's units are the tiles.
[[nodiscard]] host_launch plan_tiles(const bound_loop& loop, native_function function, bool is_serial);

} // namespace orime::detail
