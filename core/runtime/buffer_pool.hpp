// Keeps released device memory for the next request: a driver's allocator is slow, and waits for the device.
// Work runs in order, so a buffer can be handed out again while earlier launches still use it.
#pragma once

#include "core/runtime/backend.hpp"

#include <deque>

namespace orime::detail {

class buffer_pool {
public:
    void* allocate(backend& driver, std::size_t bytes);
    void release(backend& driver, void* buffer, std::size_t bytes) noexcept;

private:
    struct spare {
        void* buffer;
        std::size_t bytes;
    };

    void free_oldest(backend& driver) noexcept;

    std::deque<spare> spares_; ///< Newest first.
    std::size_t spare_bytes_ = 0;
};

} // namespace orime::detail
