#include "core/runtime/watch/events.hpp"

#include "core/ir/fields.hpp"
#include "core/runtime/operands.hpp"
#include "core/runtime/watch/profile.hpp"

#include <fmt/format.h>

namespace orime::detail::watch {
namespace {

std::string place_of(const device_state& device, std::size_t queue) {
    return queue == 0 ? device.name() : fmt::format("{} queue {}", device.name(), queue);
}

template <class... Values>
void notify(std::string_view kind, device_state& device, fmt::format_string<Values...> pattern, Values&&... values) {
    fmt::print(stderr, "orime: {} on {}: {}\n", kind, place_of(device, device.unchecked_queues().current()),
               fmt::format(pattern, std::forward<Values>(values)...));
}

/// The least that must move: each field that is read or written, once, for as many elements as can be reached.
double estimate_bytes(const step& work) {
    const traced_kernel& kernel = *work.code->traced;
    std::vector<std::array<field_set, 2>> fields(kernel.body().parameters.size());
    std::vector<std::array<double, 2>> accesses(fields.size());
    for (const ir::statement& next : kernel.body().statements) {
        for (const bool writes : {false, true}) {
            if (!ir::accesses_array(next.op) || next.op == (writes ? opcode::load : opcode::store)) continue;
            fields[next.immediate][writes] |= ir::fields_of(kernel.body(), next);
            ++accesses[next.immediate][writes];
        }
    }

    const auto items = static_cast<double>(count_items(work));
    double bytes = kernel.is_scan() ? items * static_cast<double>(ir::size_of(kernel.scanned_type())) : 0;
    for (std::size_t k = 0; k < work.operands.size(); ++k) {
        const ir::parameter& use = parameter_of(work, k);
        if (!is_used_array(use)) continue;
        const auto elements = static_cast<double>(elements_seen(work, k));
        const std::size_t array = k + static_cast<std::size_t>(kernel.first_argument());
        for (const bool writes : {false, true}) {
            const double reached =
                kernel.has_inner_loops() ? elements : std::min(elements, items * accesses[array][writes]);
            for (const std::size_t field : list_of(fields[array][writes]))
                bytes += reached *
                         static_cast<double>(ir::size_of(use.element ? use.element->fields[field].type : use.type));
        }
    }
    return bytes;
}

} // namespace

std::string describe_launches(const device_state& device, std::span<const launch> launches) {
    if (!device.traits().builds()) {
        const bool shared = std::ranges::any_of(launches, [](const launch& each) { return !each.light; });
        const int threads = shared ? device.properties().compute_units : 1;
        return fmt::format("{} thread{}", threads, threads == 1 ? "" : "s");
    }
    std::vector<std::string> shapes;
    for (const launch& each : launches)
        shapes.push_back(fmt::format("{} group{} of {} lane{}", each.size, each.size == 1 ? "" : "s", each.code->lanes,
                                     each.code->lanes == 1 ? "" : "s"));
    return fmt::format("{}", fmt::join(shapes, ", then "));
}

void watch_launch(const step& work, device_state& device, std::span<const launch> launches,
                  const std::function<void()>& run) {
    if (settings().notify_launch)
        notify("launch", device, "{}, as {}", describe(work), describe_launches(device, launches));
    if (!settings().profile) return run();
    std::unique_ptr<marker> start = begin_span(device);
    run();
    end_span(device, std::move(start), {span_kind::kernel, describe(work), estimate_bytes(work)});
}

void watch_copy(device_state& device, direction way, const data_label& label, const std::function<void()>& run,
                const host_bytes* transient) {
    const auto moved = [&] { return device.counters().bytes_to_device + device.counters().bytes_to_host; };
    const std::int64_t before = moved();
    std::unique_ptr<marker> start = settings().profile ? begin_span(device) : nullptr;
    run();
    const std::int64_t bytes = moved() - before;
    if (bytes == 0) return;
    const bool inward = way == direction::to_device;
    if (settings().notify_copy)
        notify("copy", device, "{} bytes to the {}, of {}", bytes, inward ? "device" : "host", describe(label));
    if (start)
        end_span(device, std::move(start),
                 {inward ? span_kind::copy_in : span_kind::copy_out, describe(label), static_cast<double>(bytes),
                  transient});
}

void note_graph(device_state& device, std::size_t steps, std::int64_t passes) {
    if (settings().notify_launch) notify("launch", device, "a graph; steps: {}, passes: {}", steps, passes);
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
