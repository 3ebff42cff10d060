// "orime devices": what this machine offers, and why it lacks the rest.
#include "commands.hpp"
#include "output.hpp"

#include <orime/device.hpp>
#include <orime/error.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace orime::command {
namespace {

using json = nlohmann::ordered_json;

// The list is needed most when there is no default, so that is only a remark.
std::optional<device> find_default() {
    try {
        return device();
    } catch (const error& failure) {
        print_message(fmt::format("there is no default device: {}", failure.what()));
        return std::nullopt;
    }
}

std::vector<device> all_devices() {
    std::vector<device> all = devices();
    if (const device checker("check"); std::ranges::find(all, checker) == all.end()) all.push_back(checker);
    return all;
}

const char* kind_name(const device& each) { return each.kind() == device_kind::gpu ? "gpu" : "cpu"; }

std::string describe(const device_properties& limits) {
    const auto gibibytes = [](std::int64_t bytes) { return static_cast<double>(bytes) / (1 << 30); };
    return fmt::format(
        "{:.1f} GiB, up to {:.1f} in one array; compute units: {}; gangs of up to {} lanes, sharing {} KiB; {}",
        gibibytes(limits.memory_bytes), gibibytes(limits.max_allocation_bytes), limits.compute_units,
        limits.max_gang_lanes, limits.max_shared_bytes >> 10, limits.has_doubles ? "doubles" : "no doubles");
}

json as_json(const std::optional<device>& default_device) {
    json report{{"devices", json::array()}, {"missing_backends", json::array()}};
    for (const device& each : all_devices()) {
        const device_properties limits = each.properties();
        report["devices"].push_back({{"name", each.name()},
                                     {"kind", kind_name(each)},
                                     {"description", each.description()},
                                     {"driver", each.driver()},
                                     {"limitation", each.limitation()},
                                     {"default", each == default_device},
                                     {"memory_bytes", limits.memory_bytes},
                                     {"max_allocation_bytes", limits.max_allocation_bytes},
                                     {"compute_units", limits.compute_units},
                                     {"max_gang_lanes", limits.max_gang_lanes},
                                     {"max_shared_bytes", limits.max_shared_bytes},
                                     {"has_doubles", limits.has_doubles}});
    }
    for (const missing_backend& backend : missing_backends())
        report["missing_backends"].push_back({{"name", backend.name}, {"reason", backend.reason}});
    return report;
}

std::string as_text(const std::optional<device>& default_device) {
    std::string report;
    for (const device& each : all_devices()) {
        report += fmt::format("{:<10} {}  {}{}\n{:16}{}\n", each.name(), kind_name(each), each.description(),
                              each == default_device ? " (default)" : "", "", describe(each.properties()));
        if (!each.limitation().empty())
            report += fmt::format("{:16}used only if it is named, because {}\n", "", each.limitation());
    }
    for (const missing_backend& backend : missing_backends())
        report += fmt::format("{:<10} missing: {}\n", backend.name, backend.reason);
    return report;
}

} // namespace

exit_code run(const devices_request& arguments) {
    const std::optional<device> default_device = find_default();
    if (arguments.json)
        print_json(as_json(default_device));
    else
        print(as_text(default_device));
    return exit_code::success;
}

} // namespace orime::command
