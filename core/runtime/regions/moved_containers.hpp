// Notices that a container in a data region has given up its memory, before that memory is read or written.
#pragma once

#include "core/runtime/regions/present_table.hpp"

namespace orime::detail {

/// Returns whether each container that a region has named for this memory still holds it, or has swapped it for other
/// memory that is present.
[[nodiscard]] bool is_in_place(const present_table::entry& held);

/// Removes from the devices the memory that is not in place. A container that has grown gets its results at its new
/// address. If results may be wanted and their address is unknown, it keeps the memory and throws input_error.
/// It examines the containers of this thread's regions. Another thread may be changing its own containers, so those are
/// examined only if they held `memory` or are `container`, which the caller is about to use.
void follow_moved_containers(const host_bytes& memory, container_ref container);

/// Does the same for one region that is about to end. A container that it copies out gets the results in the memory
/// that it holds now, whichever clause named that. Instead of throwing input_error, it returns the ranges that it kept.
[[nodiscard]] std::vector<const present_range*> follow_moved_containers(present_table& table, const void* region);

} // namespace orime::detail
