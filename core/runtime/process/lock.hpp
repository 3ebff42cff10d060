// One lock guards the runtime's tables. It is held only for bookkeeping: whatever may take long, such as a compilation,
// a loop on the CPU or a call into a driver, runs through `unlocked`, and a `reservation` protects its data meanwhile.
// Unless a function of core/runtime says otherwise, its caller holds the lock.
#pragma once

#include <concepts>

namespace orime::detail {

/// Holds the lock for a scope. It does nothing on a thread that holds it already.
class runtime_lock {
public:
    runtime_lock();
    runtime_lock(const runtime_lock&) = delete;
    runtime_lock& operator=(const runtime_lock&) = delete;
    ~runtime_lock();

private:
    bool is_outermost_;
};

/// Releases the lock for a scope, if this thread holds it and is not within a `keep_locked`.
class runtime_unlock {
public:
    runtime_unlock();
    runtime_unlock(const runtime_unlock&) = delete;
    runtime_unlock& operator=(const runtime_unlock&) = delete;
    ~runtime_unlock();

private:
    bool has_released_;
};

/// Runs `work` without the lock. Other threads may change any table meanwhile, so hold no iterator across this call.
template <std::invocable Work>
decltype(auto) unlocked(const Work& work) {
    const runtime_unlock scope;
    return work();
}

/// Makes `unlocked` keep the lock, for rare work that cannot reserve its data beforehand.
class keep_locked {
public:
    keep_locked();
    keep_locked(const keep_locked&) = delete;
    keep_locked& operator=(const keep_locked&) = delete;
    ~keep_locked();
};

/// Makes `unlocked` keep the lock from now on, for a driver that only one thread at a time may call. It takes the lock.
void keep_locked_for_good();

/// Sleeps without the lock until another thread calls wake_waiters(). It may also wake spuriously.
void wait_for_other_threads();
void wake_waiters();

/// Call it in the child of a fork(), whose one thread holds the lock.
void reset_lock_in_child();

} // namespace orime::detail
