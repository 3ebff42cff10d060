// "orime devices": what this machine offers, and why it lacks the rest.
#include "commands.hpp"
#include "output.hpp"

#include <orime/device.hpp>
#include <orime/error.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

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

const char* kind_name(const device& each) { return each.kind() == device_kind::gpu ? "gpu" : "cpu"; }

json as_json(const std::optional<device>& default_device) {
    json report{{"devices", json::array()}, {"missing_backends", json::array()}};
    for (const device& each : devices())
        report["devices"].push_back({{"name", each.name()},
                                     {"kind", kind_name(each)},
                                     {"description", each.description()},
                                     {"default", each == default_device}});
    for (const missing_backend& backend : missing_backends())
        report["missing_backends"].push_back({{"name", backend.name}, {"reason", backend.reason}});
    return report;
}

std::string as_text(const std::optional<device>& default_device) {
    std::string report;
    for (const device& each : devices())
        report += fmt::format("{:<10} {}  {}{}\n", each.name(), kind_name(each), each.description(),
                              each == default_device ? " (default)" : "");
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
