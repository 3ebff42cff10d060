#include "core/runtime/lock.hpp"
#include "core/runtime/queue_state.hpp"
#include "core/runtime/recording.hpp"
#include "core/runtime/watch/events.hpp"

#include <orime/error.hpp>
#include <orime/queue.hpp>

#include <cstdio>

namespace orime {
namespace detail {

queue_state::queue_state(device_state& device) : device_(device) {
    const auto lock = lock_runtime();
    number_ = device.queues().acquire();
}

queue_state::~queue_state() {
    if (!device_.usable()) return;
    try {
        wait();
        const auto lock = lock_runtime();
        device_.queues().give_back(number_);
    } catch (const check_error& finding) {
        defer_current_error(finding);
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "orime: a queue could not finish its work: %s\n", failure.what());
    }
}

void queue_state::wait() const {
    auto lock = lock_runtime();
    watch::note_wait(device_, number_);
    const auto [last, reached] = device_.queues().close_epoch(number_);
    lock.unlock();
    reached->wait();
    lock.lock();
    device_.queues().note_finished(last);
    if (device_.traits().checks) pinned_watch::end();
}

site::site(const orime::queue& target) : device(&access::queue_of(target)->device()), queue(access::queue_of(target)) {}

void* allocate_pinned(device_state& device, std::size_t bytes) {
    const auto lock = lock_runtime();
    return device.allocate_pinned(bytes);
}

void release_pinned(device_state& device, void* memory) noexcept {
    const auto lock = lock_runtime();
    device.release_pinned(memory);
}

} // namespace detail

queue::queue(const device& target) : state_(std::make_shared<detail::queue_state>(*detail::access::state(target))) {}

void queue::wait() const {
    detail::require_not_recording("a queue cannot be waited for");
    state_->wait();
    const auto lock = detail::lock_runtime();
    detail::throw_deferred_finding();
}

void queue::wait_for(const queue& other) const {
    detail::require_not_recording("a queue cannot be waited for");
    detail::device_state& device = state_->device();
    if (&other.state_->device() != &device) return other.wait(); // Drivers share no events.
    const auto lock = detail::lock_runtime();
    const detail::on_queue scope = select_queue(device, state_);
    device.queues().follow(other.state_->number());
}

void* queue::native() const {
    const auto lock = detail::lock_runtime();
    const detail::on_queue scope = select_queue(state_->device(), state_);
    return state_->device().driver().native_queue();
}

} // namespace orime
