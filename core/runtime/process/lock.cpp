#include "core/runtime/process/lock.hpp"

#include <condition_variable>
#include <mutex>
#include <new>

namespace orime::detail {
namespace {

constinit std::mutex runtime_mutex;
constinit std::condition_variable* changed = nullptr; ///< It is made for the first thread that has to wait.
constinit bool is_kept_for_good = false;
constinit thread_local bool holds_lock = false;
constinit thread_local int keepers = 0;

void take_lock() {
    runtime_mutex.lock();
    holds_lock = true;
}

void release_lock() {
    holds_lock = false;
    runtime_mutex.unlock();
}

} // namespace

runtime_lock::runtime_lock() : is_outermost_(!holds_lock) {
    if (is_outermost_) take_lock();
}

runtime_lock::~runtime_lock() {
    if (is_outermost_) release_lock();
}

runtime_unlock::runtime_unlock() : has_released_(holds_lock && keepers == 0 && !is_kept_for_good) {
    if (has_released_) release_lock();
}

runtime_unlock::~runtime_unlock() {
    if (has_released_) take_lock();
}

keep_locked::keep_locked() { ++keepers; }
keep_locked::~keep_locked() { --keepers; }

void keep_locked_for_good() {
    const runtime_lock lock;
    is_kept_for_good = true;
}

void wait_for_other_threads() {
    if (changed == nullptr) changed = new std::condition_variable;
    std::unique_lock lock(runtime_mutex, std::adopt_lock);
    changed->wait(lock);
    lock.release();
}

void wake_waiters() {
    if (changed != nullptr) changed->notify_all();
}

// The parent's waiters are gone, and a condition variable that still counts them could block.
void reset_lock_in_child() {
    if (changed != nullptr) ::new (changed) std::condition_variable;
}

} // namespace orime::detail
