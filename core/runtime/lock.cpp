#include "core/runtime/lock.hpp"

#include <pthread.h>

#include <new>

namespace orime::detail {
namespace {

constinit std::recursive_mutex runtime_mutex;
constinit int generation = 0;

// Registered at load time: the program may use OpenMP itself, and fork, before its first loop.
[[gnu::constructor]] void watch_for_forks() {
    pthread_atfork([] { runtime_mutex.lock(); }, [] { runtime_mutex.unlock(); },
                   [] {
                       new (&runtime_mutex) std::recursive_mutex; // The child's thread does not own the old one.
                       ++generation;
                   });
}

} // namespace

std::unique_lock<std::recursive_mutex> lock_runtime() { return std::unique_lock(runtime_mutex); }

void lock_first_at_fork() {
    pthread_atfork([] { runtime_mutex.lock(); }, [] { runtime_mutex.unlock(); }, nullptr);
}

int fork_generation() { return generation; }

} // namespace orime::detail
