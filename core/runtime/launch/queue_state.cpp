#include "core/runtime/launch/queue_state.hpp"

#include "core/runtime/process/deferred_error.hpp"
#include "core/runtime/regions/coherence.hpp"
#include "core/runtime/watch/events.hpp"

#include <cstdio>

namespace orime::detail {

queue_state::queue_state(device_state& device) : device_(device) {
    const runtime_lock lock;
    number_ = device.queues().acquire();
}

queue_state::~queue_state() {
    if (!device_.usable()) return;
    try {
        wait();
        const runtime_lock lock;
        device_.queues().give_back(number_);
    } catch (const check_error& finding) {
        defer_current_error(finding);
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "orime: a queue could not finish its work: %s\n", failure.what());
    }
}

void queue_state::wait() const {
    const runtime_lock lock;
    watch::note_wait(device_, number_);
    device_.queues().wait(number_);
    note_arrivals();
}

} // namespace orime::detail
