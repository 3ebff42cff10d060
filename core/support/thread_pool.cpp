#include "core/support/thread_pool.hpp"

#include "core/support/process_cpus.hpp"
#include "core/support/spin_wait.hpp"

#include <pthread.h>

#include <algorithm>
#include <cfenv>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

namespace orime::detail {
namespace {

constinit std::atomic<int> most_threads = INT32_MAX;

/// A thread that lives until the process ends. Starting threads for each piece of a transfer would leave the bus idle.
class pool_worker {
public:
    using job = std::function<void(std::size_t)>;

    pool_worker() {
        const on_all_process_cpus inherited;
        std::thread([this] {
            for (;;) {
                spin_wait(state_, [](state now) { return now == state::offered; });
                if (!claim(state::running)) continue;
                (*job_)(thread_);
                store_and_notify(state_, state::idle);
            }
        }).detach();
    }

    void offer(const job& work, std::size_t thread) {
        job_ = &work;
        thread_ = thread;
        store_and_notify(state_, state::offered);
    }

    /// On a busy host a thread can take milliseconds to wake, so an offer that it has not taken up is withdrawn.
    void withdraw_or_wait() {
        if (!claim(state::idle)) spin_wait(state_, [](state now) { return now == state::idle; });
    }

    pool_worker* next_idle = nullptr;

private:
    enum class state { idle, offered, running };

    bool claim(state next) {
        state expected = state::offered;
        return state_.compare_exchange_strong(expected, next);
    }

    const job* job_ = nullptr;
    std::size_t thread_ = 0;
    std::atomic<state> state_ = state::idle;
};

constinit std::mutex pool_mutex;
constinit pool_worker* idle_workers = nullptr;

// A child of fork() has none of its parent's threads.
[[gnu::constructor]] void empty_pool_at_fork() {
    pthread_atfork(nullptr, nullptr, [] {
        new (&pool_mutex) std::mutex;
        idle_workers = nullptr;
    });
}

/// Gives fewer than `count` if the system starts no more threads.
std::vector<pool_worker*> borrow_workers(std::size_t count) {
    std::vector<pool_worker*> workers;
    workers.reserve(count);
    const std::scoped_lock lock(pool_mutex);
    while (workers.size() < count && idle_workers != nullptr)
        workers.push_back(std::exchange(idle_workers, idle_workers->next_idle));
    try {
        while (workers.size() < count) workers.push_back(new pool_worker);
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the threads that did start do it all.
    }
    return workers;
}

/// In reverse, so that the next caller gets the same workers, which may still be awake.
void return_workers(std::vector<pool_worker*> workers) {
    const std::scoped_lock lock(pool_mutex);
    for (; !workers.empty(); workers.pop_back())
        workers.back()->next_idle = std::exchange(idle_workers, workers.back());
}

std::size_t allowed_threads() {
    if (const char* setting = std::getenv("OMP_NUM_THREADS"))
        if (const long asked = std::strtol(setting, nullptr, 10); asked > 0) return static_cast<std::size_t>(asked);
    return static_cast<std::size_t>(std::min(count_process_cpus(), thread_limit()));
}

} // namespace

int thread_limit() { return most_threads; }
void limit_threads(int threads) { most_threads = threads; }

std::size_t threads_for(std::size_t numbers) {
    constexpr std::size_t least_per_thread = 1U << 15;
    constexpr std::size_t useful_threads = 64; // Memory is the limit by then, and each thread has buffers.
    return std::clamp<std::size_t>(numbers / least_per_thread, 1, std::min(allowed_threads(), useful_threads));
}

void run_tasks(std::size_t tasks, std::size_t threads, const std::function<void(std::size_t, std::size_t)>& work) {
    if (std::min(threads, tasks) <= 1) {
        for (std::size_t task = 0; task < tasks; ++task) work(task, 0);
        return;
    }
    std::fenv_t float_mode; // The caller's, so that no result depends on which thread ran a task.
    std::fegetenv(&float_mode);
    std::atomic<std::size_t> next = 0;
    std::mutex failure_mutex;
    std::size_t failed_task = tasks;
    std::exception_ptr failure;
    const pool_worker::job take_tasks = [&](std::size_t thread) {
        if (thread > 0) std::fesetenv(&float_mode);
        for (std::size_t task = next++; task < tasks; task = next++) {
            try {
                work(task, thread);
            } catch (...) {
                next = tasks;
                const std::scoped_lock lock(failure_mutex);
                if (task < failed_task) failure = std::current_exception();
                failed_task = std::min(failed_task, task);
            }
        }
    };

    std::vector<pool_worker*> workers = borrow_workers(std::min(threads, tasks) - 1);
    for (std::size_t k = 0; k < workers.size(); ++k) workers[k]->offer(take_tasks, k + 1);
    take_tasks(0);
    for (pool_worker* worker : workers) worker->withdraw_or_wait();
    return_workers(std::move(workers));
    if (failure) std::rethrow_exception(failure);
}

void run_in_chunks(std::size_t count, std::size_t numbers, const std::function<void(std::size_t, std::size_t)>& work) {
    constexpr std::size_t chunks_per_thread = 16; // Items, such as a matrix's rows, differ in size.
    const std::size_t threads = threads_for(numbers);
    const std::size_t chunks = threads * chunks_per_thread;
    run_tasks(chunks, threads, [&](std::size_t k, std::size_t) { work(count * k / chunks, count * (k + 1) / chunks); });
}

} // namespace orime::detail
