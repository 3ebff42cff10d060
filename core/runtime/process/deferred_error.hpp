// A destructor cannot throw, so it leaves its error for the next loop or wait. If none comes, the process fails.
#pragma once

#include <exception>

namespace orime::detail {

/// Call it while `failure` is being handled. It prints the message at once.
void defer_current_error(const std::exception& failure);
/// Throws the deferred error, if there is one, and forgets it.
void throw_deferred_finding();

} // namespace orime::detail
