// Shares work on the host among threads that last as long as the work.
#pragma once

#include <cstddef>
#include <functional>

namespace orime::detail {

/// How many threads are worth starting for this many entries: at most OMP_NUM_THREADS or, without it, the CPUs on
/// which the calling thread may run.
[[nodiscard]] std::size_t threads_for(std::size_t entries);

/// Calls work(task, thread) for each task below `tasks`, starting them in order. `thread` is below `threads`.
/// After an exception no task starts, and that of the earliest task is thrown, as in a serial loop.
void run_tasks(std::size_t tasks, std::size_t threads, const std::function<void(std::size_t, std::size_t)>& work);

/// The same for work(first, last), over runs of rows that together have `entries`.
void run_on_rows(std::size_t rows, std::size_t entries, const std::function<void(std::size_t, std::size_t)>& work);

} // namespace orime::detail
