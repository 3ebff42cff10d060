// Gives each user of the host's memory its current values, wherever a data region has left them.
#pragma once

#include "core/runtime/regions/present_table.hpp"

namespace orime::detail {

/// Call it before `user`, which may be null, reads this memory on the host or uses its own copy. Every other device
/// writes back its results and, if the memory will be written, marks its copy as stale.
void yield_to(const device_state* user, const host_bytes& memory, bool will_write);

/// Calls yield_to after following any container that has given up this memory or moved to it.
void claim_memory(const host_bytes& memory, const device_state* user, bool will_write, container_ref container = {});

/// Call it after the user has waited for a queue, and so may change the memory that the queue was downloading to.
void note_arrivals();

/// Adds the user's memory to a reservation, with the regions' copies that hold any of it.
void reserve_memory(reservation& list, const host_bytes& memory, data_use use);

} // namespace orime::detail
