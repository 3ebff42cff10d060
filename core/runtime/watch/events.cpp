#include "core/runtime/watch/events.hpp"

#include "core/runtime/watch/describe.hpp"
#include "core/runtime/watch/profile.hpp"

#include <fmt/format.h>

namespace orime::detail::watch {
namespace {

std::string place_of(const device_state& device, std::size_t queue) {
    return queue == 0 ? device.name() : fmt::format("{} queue {}", device.name(), queue);
}

template <class... Values>
void notify(std::string_view kind, device_state& device, fmt::format_string<Values...> pattern, Values&&... values) {
    fmt::print(stderr, "orime: {} on {}: {}\n", kind, place_of(device, device.queues().current_for_user()),
               fmt::format(pattern, std::forward<Values>(values)...));
}

} // namespace

std::string describe_launches(const device_state& device, std::span<const launch> launches) {
    const auto counted = [](std::int64_t count, std::string_view noun) {
        return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
    };
    std::vector<std::string> grids;
    bool is_serial = true;
    for (const launch& each : launches) {
        if (const auto* grid = std::get_if<kernel_launch>(&each))
            grids.push_back(counted(grid->groups, "group") + " of " + counted(grid->code->lanes, "lane"));
        else
            is_serial &= std::get<host_launch>(each).is_serial;
    }
    if (grids.empty()) return counted(is_serial ? 1 : device.properties().compute_units, "thread");
    return fmt::format("{}", fmt::join(grids, ", then "));
}

void watch_launch(device_state& device, const std::string& name, double bytes, std::span<const launch> launches,
                  const std::function<void()>& run) {
    if (settings().notify_launch) notify("launch", device, "{}, as {}", name, describe_launches(device, launches));
    if (!settings().profile) return run();
    std::unique_ptr<marker> start = begin_span(device);
    run();
    end_span(device, std::move(start), {span_kind::kernel, name, bytes});
}

void watch_copy(device_state& device, direction way, const data_label& label, const std::function<void()>& run,
                const host_bytes* transient) {
    const std::int64_t before = bytes_copied_by_this_thread();
    std::unique_ptr<marker> start = settings().profile ? begin_span(device) : nullptr;
    run();
    const std::int64_t bytes = bytes_copied_by_this_thread() - before;
    if (bytes == 0) return;
    const bool inward = way == direction::to_device;
    if (settings().notify_copy)
        notify("copy", device, "{} bytes to the {}, of {}", bytes, inward ? "device" : "host", describe(label));
    if (start)
        end_span(device, std::move(start),
                 {inward ? span_kind::copy_in : span_kind::copy_out, describe(label), static_cast<double>(bytes),
                  transient});
}

void note_graph(device_state& device, std::size_t loops, std::int64_t passes) {
    if (settings().notify_launch) notify("launch", device, "a graph; steps: {}, passes: {}", loops, passes);
}

void note_entry(device_state& device, const data_item& clause, bool is_new) {
    if (settings().notify_region)
        notify("region", device, "{} {} {} bytes", describe(clause.label), is_new ? "brings" : "finds present",
               clause.memory.size);
}

void note_exit(device_state& device, const data_label& label, bool is_last) {
    if (settings().notify_region)
        notify("region", device, "{} {}", describe(label), is_last ? "ends" : "loses a reference, and stays");
}

void note_wait(const device_state& device, std::size_t queue) {
    if (settings().notify_wait) fmt::print(stderr, "orime: wait on {}\n", place_of(device, queue));
}

void note_wait_for_all() {
    if (settings().notify_wait) fmt::print(stderr, "orime: wait on all devices\n");
}

} // namespace orime::detail::watch
