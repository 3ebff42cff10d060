// Allocates a device's memory, and keeps what is released for the next request: a driver's allocator is slow, and
// waits for the device. A queue runs in order, so it can be handed a buffer that its earlier launches still use.
#pragma once

#include "core/runtime/device/queue_set.hpp"

#include <deque>

namespace orime::detail {

class buffer_pool {
public:
    buffer_pool(const driver& owner, queue_set& queues, device_counters& counters)
        : driver_(owner), queues_(queues), counters_(counters) {}

    [[nodiscard]] queue_set& queues() const { return queues_; }

    /// Throws device_error if the device has no room, even after all spare buffers have been freed.
    void* allocate(std::size_t bytes);
    /// It takes the lock itself, because destructors call it.
    void release(void* buffer, std::size_t bytes, usage last) noexcept;

private:
    struct spare {
        void* buffer;
        std::size_t bytes;
        usage last;
    };

    void* reuse_or_allocate(std::size_t bytes);
    void free_oldest() noexcept;
    void free(void* buffer) noexcept;

    const driver& driver_;
    queue_set& queues_;
    device_counters& counters_;
    std::deque<spare> spares_; ///< The newest comes first.
    std::size_t spare_bytes_ = 0;
    int frees_under_way_ = 0;
};

} // namespace orime::detail
