// A CPU fuses loops by running each on one chunk of the items before it goes on to the next chunk. Each loop then finds
// in the cache what the last one left.
#pragma once

#include "core/runtime/device/launch.hpp"

namespace orime::detail {

/// The loops must have the same items. The last launch counts them in units of `unit`, which is a leaf if it reduces.
host_launch fuse_in_chunks(std::vector<host_launch> loops, std::int64_t unit);

} // namespace orime::detail
