// One lock guards the runtime's tables, and is safe across fork().
#pragma once

#include <mutex>

namespace orime::detail {

[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_runtime();

/// How many fork() calls lie between the program's start and this process. Drivers and thread pools survive none.
int fork_generation();

} // namespace orime::detail
