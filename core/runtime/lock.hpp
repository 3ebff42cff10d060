// One lock guards the runtime's tables, and is safe across fork().
#pragma once

#include <mutex>

namespace orime::detail {

[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_runtime();

/// Call it after starting a library that is used under the lock, and that takes locks of its own in fork(), as LLVM's
/// OpenMP does. The handlers that were registered last run first, and the other order would deadlock.
void lock_first_at_fork();

/// How many fork() calls lie between the program's start and this process. Drivers and thread pools survive none.
int fork_generation();

} // namespace orime::detail
