// A program and its plug-ins may each link their own copy of Orime. The copies find each other, and tell each other
// which of the user's memory they are about to use, so that one's data regions stay right under another's loops.
// Callers must not hold the runtime's lock, since two copies would then wait for each other.
#pragma once

#include <orime/detail/data_clause.hpp>

namespace orime::detail {

/// Returns whether another copy in this process has been used.
[[nodiscard]] bool has_other_copies();

/// Calls claim_memory in each of the other copies.
void claim_from_other_copies(const host_bytes& memory, bool will_write);
/// Claims all the user's memory that a loop uses. Throws input_error if another copy is recording on this thread.
void claim_from_other_copies(const loop_request& work);

} // namespace orime::detail
