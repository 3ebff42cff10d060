#include "core/runtime/graph/recording.hpp"
#include "core/runtime/launch/queue_state.hpp"
#include "core/runtime/process/deferred_error.hpp"

#include <orime/queue.hpp>

namespace orime {
namespace detail {

site::site(const orime::queue& target) : device(&access::queue_of(target)->device()), queue(access::queue_of(target)) {}

void* allocate_pinned(device_state& device, std::size_t bytes) {
    const runtime_lock lock;
    return device.allocate_pinned(bytes);
}

void release_pinned(device_state& device, void* memory) noexcept {
    const runtime_lock lock;
    device.release_pinned(memory);
}

} // namespace detail

queue::queue(const device& target) : state_(std::make_shared<detail::queue_state>(*detail::access::state(target))) {}

void queue::wait() const {
    detail::require_not_recording("a queue cannot be waited for");
    state_->wait();
    const detail::runtime_lock lock;
    detail::throw_deferred_finding();
}

void queue::wait_for(const queue& other) const {
    detail::require_not_recording("a queue cannot be waited for");
    detail::device_state& device = state_->device();
    if (&other.state_->device() != &device) return other.wait(); // Drivers share no events.
    const detail::runtime_lock lock;
    const detail::on_queue scope = select_queue(device, state_);
    device.queues().follow(other.state_->number());
}

void* queue::native() const {
    const detail::runtime_lock lock;
    const detail::on_queue scope = select_queue(state_->device(), state_);
    return state_->device().call([](detail::command_queue& own) { return own.native(); });
}

} // namespace orime
