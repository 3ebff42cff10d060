// Keeps released device memory for the next request: a driver's allocator is slow, and waits for the device.
// A queue runs in order, so it can be handed a buffer that its earlier launches still use.
#pragma once

#include "core/runtime/queue_set.hpp"

#include <deque>

namespace orime::detail {

class buffer_pool {
public:
    /// Throws device_error if the device has no room, even with all spares given up.
    void* allocate(backend& driver, const queue_set& queues, std::size_t bytes);
    void release(backend& driver, void* buffer, std::size_t bytes, usage last) noexcept;

private:
    struct spare {
        void* buffer;
        std::size_t bytes;
        usage last;
    };

    void free_oldest(backend& driver) noexcept;

    std::deque<spare> spares_; ///< Newest first.
    std::size_t spare_bytes_ = 0;
};

} // namespace orime::detail
