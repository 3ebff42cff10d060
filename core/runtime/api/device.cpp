#include "core/environment.hpp"
#include "core/runtime/device/registry.hpp"
#include "core/runtime/process/deferred_error.hpp"
#include "core/runtime/regions/coherence.hpp"
#include "core/runtime/watch/events.hpp"

namespace orime {

device::device() : state_(&detail::default_device()) {}

device::device(std::string_view name) {
    const detail::runtime_lock lock;
    state_ = &detail::named_device(name);
}

const std::string& device::name() const { return state_->name(); }
const std::string& device::description() const { return state_->traits().description; }
const std::string& device::driver() const { return state_->traits().driver; }
device_kind device::kind() const { return state_->traits().kind; }

device_properties device::properties() const { return state_->properties(); }

const std::string& device::limitation() const {
    const detail::runtime_lock lock;
    return state_->limitation();
}

device_counters device::counters() const {
    const detail::runtime_lock lock;
    return state_->counters();
}

std::vector<device> devices() {
    const detail::runtime_lock lock;
    const std::string_view chosen = detail::environment("ORIME_DEVICE");
    std::vector<device> all;
    for (const detail::backend_entry& entry : detail::backend_list())
        for (detail::device_state& state : detail::discover(entry).devices)
            // A program that shares work among all devices does not want one that interprets.
            if (!state.traits().audits_memory || chosen == entry.name || chosen == state.name())
                all.push_back(detail::access::handle(&state));
    return all;
}

std::vector<missing_backend> missing_backends() {
    const detail::runtime_lock lock;
    std::vector<missing_backend> missing;
    for (const detail::backend_entry& entry : detail::backend_list())
        if (const auto& found = detail::discover(entry); found.devices.empty())
            missing.push_back({std::string(entry.name), found.why_none});
    return missing;
}

void wait() {
    const detail::runtime_lock lock;
    detail::throw_deferred_finding();
    detail::watch::note_wait_for_all();
    for (detail::device_state* state : detail::known_devices())
        if (state->usable()) state->queues().wait_for_all();
    detail::note_arrivals();
}

} // namespace orime
