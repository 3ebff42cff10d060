// Holds the state that the copies of one orime::queue share.
#pragma once

#include "core/runtime/device/device_state.hpp"
#include "core/runtime/process/pinned_watch.hpp"

namespace orime::detail {

class queue_state {
public:
    explicit queue_state(device_state& device);
    queue_state(const queue_state&) = delete;
    queue_state& operator=(const queue_state&) = delete;
    ~queue_state();

    [[nodiscard]] device_state& device() const { return device_; }
    [[nodiscard]] std::size_t number() const { return number_; }
    /// It takes the lock itself, and releases it while it waits.
    void wait() const;

private:
    device_state& device_;
    std::size_t number_;
};

/// Makes the queue current. If it is null or belongs to another device, it selects the device's default queue.
[[nodiscard]] inline on_queue select_queue(device_state& device, const std::shared_ptr<queue_state>& queue) {
    return {device.queues(), queue && &queue->device() == &device ? queue->number() : 0};
}

struct queue_scope {
    on_queue selected;
    pinned_watch::pause own_accesses = {};
};

/// Selects the queue and pauses the pinned_watch, for a call that may touch the user's memory.
[[nodiscard]] inline queue_scope work_on(device_state& device, const std::shared_ptr<queue_state>& queue) {
    return {select_queue(device, queue)};
}

} // namespace orime::detail
