#include "solvers/io/tasks.hpp"

#include <orime/detail/share.hpp>

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace orime::detail {
namespace {

std::size_t allowed_threads() {
    if (const char* setting = std::getenv("OMP_NUM_THREADS"))
        if (const long asked = std::strtol(setting, nullptr, 10); asked > 0) return static_cast<std::size_t>(asked);
    cpu_set_t cpus;
    if (sched_getaffinity(0, sizeof cpus, &cpus) == 0)
        return static_cast<std::size_t>(std::min(CPU_COUNT(&cpus), thread_limit()));
    return std::max(std::thread::hardware_concurrency(), 1U);
}

} // namespace

std::size_t threads_for(std::size_t entries) {
    constexpr std::size_t least_share = 1U << 15;
    constexpr std::size_t most_threads = 64; // Memory is the limit by then, and each thread has buffers.
    return std::clamp<std::size_t>(entries / least_share, 1, std::min(allowed_threads(), most_threads));
}

void run_tasks(std::size_t tasks, std::size_t threads, const std::function<void(std::size_t, std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    std::mutex failing;
    std::size_t failed_task = tasks;
    std::exception_ptr failure;
    const auto take_tasks = [&](std::size_t thread) {
        for (std::size_t task = next++; task < tasks; task = next++) {
            try {
                work(task, thread);
            } catch (...) {
                next = tasks;
                const std::scoped_lock lock(failing);
                if (task < failed_task) failure = std::current_exception();
                failed_task = std::min(failed_task, task);
            }
        }
    };

    std::vector<std::jthread> helpers;
    try {
        for (std::size_t thread = 1; thread < std::min(threads, tasks); ++thread)
            helpers.emplace_back(take_tasks, thread);
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): the threads that did start do it all.
    }
    take_tasks(0);
    helpers.clear();
    if (failure) std::rethrow_exception(failure);
}

void run_on_rows(std::size_t rows, std::size_t entries, const std::function<void(std::size_t, std::size_t)>& work) {
    constexpr std::size_t runs_per_thread = 16; // Rows differ in length.
    const std::size_t threads = threads_for(entries);
    const std::size_t runs = threads * runs_per_thread;
    run_tasks(runs, threads, [&](std::size_t run, std::size_t) { work(rows * run / runs, rows * (run + 1) / runs); });
}

} // namespace orime::detail
