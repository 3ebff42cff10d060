#include "core/runtime/device/registry.hpp"

#include "core/environment.hpp"

#include <orime/detail/spelling.hpp>
#include <orime/error.hpp>

#include <fmt/format.h>

#include <charconv>

namespace orime::detail {
namespace {

// It is never destroyed, because arrays with static lifetime may outlive any other object.
std::map<std::string_view, found_devices>& discovered() {
    static auto& table = *new std::map<std::string_view, found_devices>;
    return table;
}

} // namespace

found_devices& discover(const backend_entry& entry) {
    if (const auto known = discovered().find(entry.name); known != discovered().end()) return known->second;
    const reservation own(&entry, data_use::write);
    if (discovered().contains(entry.name)) return discover(entry); // Another thread has loaded it meanwhile.

    // A wrong setting throws input_error, which is not caught here, so that it is reported at every attempt.
    std::vector<std::unique_ptr<backend>> backends;
    std::string why_none = "this build of Orime leaves it out (see ORIME_BACKENDS)";
    try {
        if (entry.discover != nullptr) backends = unlocked(entry.discover);
    } catch (const device_error& reason) {
        why_none = reason.what();
    }
    found_devices& found = discovered()[entry.name];
    found.why_none = std::move(why_none);
    for (std::unique_ptr<backend>& each : backends)
        found.devices.emplace_back(fmt::format("{}:{}", entry.name, found.devices.size()), std::move(each));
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

namespace {

// Only a device that would be chosen is asked for its limitation, since that may start its driver.
device_state& best_device() {
    std::string reasons;
    const auto serves = [&](device_state& candidate) {
        const std::string& limitation = candidate.limitation();
        if (!limitation.empty())
            reasons += fmt::format("\n  {}: {}; ORIME_DEVICE can still name it", candidate.name(), limitation);
        return limitation.empty();
    };
    std::vector<device_state*> cpus;
    for (const backend_entry& entry : backend_list()) {
        found_devices& found = discover(entry);
        if (found.devices.empty()) reasons += fmt::format("\n  {}: {}", entry.name, found.why_none);
        for (device_state& candidate : found.devices) {
            const device_traits& traits = candidate.traits();
            if (traits.kind == device_kind::gpu && serves(candidate)) return candidate;
            if (traits.kind == device_kind::cpu && !traits.audits_memory)
                cpus.insert(traits.shares_host_memory ? cpus.begin() : cpus.end(), &candidate);
        }
    }
    for (device_state* candidate : cpus)
        if (serves(*candidate)) return *candidate;
    throw device_error("there is no device:" + reasons);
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
    const runtime_lock lock;
    if (chosen == nullptr) chosen = &choose_default();
    return *chosen;
}

std::vector<device_state*> known_devices() {
    std::vector<device_state*> all;
    for (auto& [name, found] : discovered())
        for (device_state& state : found.devices) all.push_back(&state);
    return all;
}

} // namespace orime::detail
