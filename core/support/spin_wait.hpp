// Waits for another thread that is expected soon, without the cost of going to sleep.
#pragma once

#include <atomic>
#include <thread>

namespace orime::detail {

/// Returns when `is_ready(value)` holds. It spins first, then yields so that the other thread can run when there are
/// more threads than cores, and finally sleeps. The writer must therefore use store_and_notify.
template <class T, class Predicate>
void spin_wait(const std::atomic<T>& value, const Predicate& is_ready) {
    constexpr int spins = 200;
    constexpr int yields = 5000;
    for (int tries = 0;; ++tries) {
        const T seen = value.load(std::memory_order_acquire);
        if (is_ready(seen)) return;
        if (tries > spins + yields)
            value.wait(seen);
        else if (tries > spins)
            std::this_thread::yield();
#if defined(__x86_64__)
        else
            __builtin_ia32_pause();
#endif
    }
}

template <class T>
void store_and_notify(std::atomic<T>& value, T next) {
    value.store(next);
    value.notify_all();
}

} // namespace orime::detail
