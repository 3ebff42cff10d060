// Makes a driver's handle at its first use, in whichever thread comes first.
#pragma once

#include <atomic>
#include <concepts>
#include <mutex>

namespace orime::detail {

/// Unlike std::call_once, it tells whether the handle exists, and a failure can be retried on every platform.
template <class Handle>
class lazy {
public:
    template <std::invocable Make>
    Handle get(const Make& make) {
        if (Handle made = if_made()) return made;
        const std::scoped_lock lock(mutex_);
        if (if_made() == nullptr) handle_.store(make(), std::memory_order_release);
        return if_made();
    }
    [[nodiscard]] Handle if_made() const { return handle_.load(std::memory_order_acquire); }

private:
    std::atomic<Handle> handle_ = nullptr;
    std::mutex mutex_;
};

} // namespace orime::detail
