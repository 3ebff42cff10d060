// Finds devices, each backend only when it is asked about: loading a driver takes time.
#include "core/environment.hpp"
#include "core/runtime/device_state.hpp"
#include "core/runtime/host_backend.hpp"
#include "core/runtime/lock.hpp"
#include "core/runtime/watch/events.hpp"

#include <orime/detail/spelling.hpp>
#include <orime/error.hpp>

#include <fmt/format.h>

#include <charconv>
#include <deque>

namespace orime {
namespace detail {
namespace {

struct found_devices {
    std::deque<device_state> devices;
    std::string why_none;
};

// Never destroyed: arrays with static lifetime may outlive any other object.
std::map<std::string_view, found_devices>& discovered() {
    static auto& table = *new std::map<std::string_view, found_devices>;
    return table;
}

found_devices& discover(const backend_entry& entry) {
    const auto [position, is_new] = discovered().try_emplace(entry.name);
    found_devices& found = position->second;
    if (!is_new) return found;
    if (entry.discover == nullptr) {
        found.why_none = "this build of Orime leaves it out (see ORIME_BACKENDS)";
        return found;
    }
    try {
        for (std::unique_ptr<backend>& driver : entry.discover())
            found.devices.emplace_back(fmt::format("{}:{}", entry.name, found.devices.size()), std::move(driver));
    } catch (const device_error& reason) {
        found.why_none = reason.what();
    } catch (...) {
        discovered().erase(position); // A setting that is wrong must be refused each time.
        throw;
    }
    return found;
}

device_state& named_device(std::string_view name) {
    const std::string_view family = name.substr(0, name.find(':'));
    std::size_t number = 0;
    bool well_formed = true;
    if (family.size() < name.size()) {
        const char* end = name.data() + name.size();
        const auto parsed = std::from_chars(name.data() + family.size() + 1, end, number);
        well_formed = parsed.ec == std::errc{} && parsed.ptr == end;
    }

    std::vector<std::string_view> families;
    for (const backend_entry& entry : backend_list()) {
        families.push_back(entry.name);
        if (entry.name != family || !well_formed) continue;
        found_devices& found = discover(entry);
        if (number < found.devices.size()) return found.devices[number];
        throw device_error(
            fmt::format("the device {} is absent: {}", name,
                        found.devices.empty() ? found.why_none : "the last one is " + found.devices.back().name()));
    }
    throw input_error(fmt::format("\"{}\" is not a device; {}the names are {}, with an optional number, as in {}:0",
                                  name, well_formed ? suggestion(family, families) : "", fmt::join(families, ", "),
                                  families.front()));
}

device_state& best_device() {
    device_state* best = nullptr;
    std::string reasons;
    for (const backend_entry& entry : backend_list()) {
        found_devices& found = discover(entry);
        if (found.devices.empty()) reasons += fmt::format("\n  {}: {}", entry.name, found.why_none);
        for (device_state& candidate : found.devices) {
            if (candidate.traits().checks) continue;
            if (const std::string& limitation = candidate.traits().limitation; !limitation.empty()) {
                reasons += fmt::format("\n  {}: {}; ORIME_DEVICE can still name it", candidate.name(), limitation);
                continue;
            }
            if (candidate.traits().kind == device_kind::gpu) return candidate;
            if (best == nullptr || candidate.traits().native) best = &candidate;
        }
    }
    if (best == nullptr) throw device_error("there is no device:" + reasons);
    return *best;
}

device_state& choose_default() {
    const std::string_view setting = environment("ORIME_DEVICE");
    if (setting.empty()) return best_device();
    try {
        return named_device(setting);
    } catch (const input_error& mistake) {
        throw input_error(fmt::format("ORIME_DEVICE: {}", mistake.what()));
    }
}

} // namespace

device_state& default_device() {
    static constinit device_state* chosen = nullptr;
    const auto lock = lock_runtime();
    if (chosen == nullptr) chosen = &choose_default();
    return *chosen;
}

device_state& host_device() {
    static device_state& host = *new device_state("the host", std::make_unique<host_backend>("the calling thread", 1));
    return host;
}

} // namespace detail

device::device() : state_(&detail::default_device()) {}

device::device(std::string_view name) {
    const auto lock = detail::lock_runtime();
    state_ = &detail::named_device(name);
}

const std::string& device::name() const { return state_->name(); }
const std::string& device::description() const { return state_->traits().description; }
const std::string& device::limitation() const { return state_->traits().limitation; }
device_kind device::kind() const { return state_->traits().kind; }

device_properties device::properties() const { return state_->properties(); }

device_counters device::counters() const {
    const auto lock = detail::lock_runtime();
    return state_->counters();
}

std::vector<device> devices() {
    const auto lock = detail::lock_runtime();
    const std::string_view chosen = detail::environment("ORIME_DEVICE");
    std::vector<device> all;
    for (const detail::backend_entry& entry : detail::backend_list())
        for (detail::device_state& state : detail::discover(entry).devices)
            // A program that shares work among all devices does not want one that interprets.
            if (!state.traits().checks || chosen == entry.name || chosen == state.name())
                all.push_back(detail::access::handle(&state));
    return all;
}

std::vector<missing_backend> missing_backends() {
    const auto lock = detail::lock_runtime();
    std::vector<missing_backend> missing;
    for (const detail::backend_entry& entry : detail::backend_list())
        if (const auto& found = detail::discover(entry); found.devices.empty())
            missing.push_back({std::string(entry.name), found.why_none});
    return missing;
}

void wait() {
    const auto lock = detail::lock_runtime();
    detail::throw_deferred_finding();
    detail::watch::note_wait_for_all();
    for (detail::device_state* state : detail::known_devices())
        if (state->usable()) state->queues().wait_for_all();
}

std::vector<detail::device_state*> detail::known_devices() {
    std::vector<device_state*> all;
    for (auto& [name, found] : discovered())
        for (device_state& state : found.devices) all.push_back(&state);
    return all;
}

} // namespace orime
