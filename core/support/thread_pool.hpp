// The thread pool for work on the host that is not a kernel: transfers, reading files, and setting up matrices.
// Any thread may use it at any time, even from inside a task.
#pragma once

#include <cstddef>
#include <functional>

namespace orime::detail {

/// The most threads that this process may use, where it shares its cores and OMP_NUM_THREADS does not say.
[[nodiscard]] int thread_limit();
void limit_threads(int threads);

/// How many threads pay for this many numbers: at most OMP_NUM_THREADS or, without it, the process's CPUs.
[[nodiscard]] std::size_t threads_for(std::size_t numbers);

/// Calls work(task, thread) for each task below `tasks`, starting them in order. `thread` is below `threads`.
/// The calling thread takes part and may run them all, so a task must not wait for a later one.
/// After an exception no task starts, and that of the earliest task is thrown, as in a serial loop.
void run_tasks(std::size_t tasks, std::size_t threads, const std::function<void(std::size_t, std::size_t)>& work);

/// The same for work(first, last), over chunks of `count` items that together hold `numbers` numbers.
void run_in_chunks(std::size_t count, std::size_t numbers, const std::function<void(std::size_t, std::size_t)>& work);

} // namespace orime::detail
