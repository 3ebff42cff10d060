// What the copies of one orime::queue share.
#pragma once

#include "core/runtime/device_state.hpp"
#include "core/runtime/pinned_watch.hpp"

namespace orime::detail {

class queue_state {
public:
    explicit queue_state(device_state& device);
    queue_state(const queue_state&) = delete;
    queue_state& operator=(const queue_state&) = delete;
    ~queue_state();

    [[nodiscard]] device_state& device() const { return device_; }
    [[nodiscard]] std::size_t number() const { return number_; }
    /// Other threads can go on meanwhile, unless the caller holds the runtime's lock.
    void wait() const;

private:
    device_state& device_;
    std::size_t number_;
};

/// Makes the queue current or, if it is null or another device's, the device's own.
[[nodiscard]] inline on_queue select_queue(device_state& device, const std::shared_ptr<queue_state>& queue) {
    return {device.unchecked_queues(), queue && &queue->device() == &device ? queue->number() : 0};
}

struct queue_scope {
    on_queue selected;
    pinned_watch::pause own_accesses = {};
};

/// The same, for a call that may touch the user's memory.
[[nodiscard]] inline queue_scope work_on(device_state& device, const std::shared_ptr<queue_state>& queue) {
    return {select_queue(device, queue)};
}

} // namespace orime::detail
