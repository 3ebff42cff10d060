// Notices that a container in a data region has given up its memory, before that memory is read or written.
// Callers hold the runtime's lock.
#pragma once

#include "core/runtime/present_table.hpp"

namespace orime::detail {

/// Whether each container that a region has named for this memory still holds it, or has swapped it for other memory
/// that is present.
[[nodiscard]] bool is_in_place(const present_table::entry& held);

/// Takes off the devices the memory that is not. A container that has grown gets its results at its new address.
/// Throws input_error, and keeps the memory, if results may be wanted and there is no telling where.
void follow_moved_containers();

/// The same for one region that is about to end. A container that it copies out gets the results in the memory that
/// it holds now, whichever clause named that. It does not throw input_error, but gives the ranges that it has kept.
[[nodiscard]] std::vector<const present_range*> follow_moved_containers(present_table& table, const void* region);

} // namespace orime::detail
