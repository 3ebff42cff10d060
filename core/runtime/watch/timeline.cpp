// Writes a profile in the Trace Event Format, which Perfetto opens. A device is a process, and a queue a thread.
#include "core/runtime/watch/profile.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <ostream>

namespace orime::detail::watch {

void write_timeline(std::ostream& file, std::span<const timed_span> spans) {
    using nlohmann::json;
    constexpr std::array categories{"kernel", "copy to device", "copy to host"};
    const char* separator = "\n";
    // Events are written one at a time, since a long run has many. A label need not be valid UTF-8.
    const auto write = [&](const json& event) {
        file << std::exchange(separator, ",\n") << event.dump(-1, ' ', false, json::error_handler_t::replace);
    };

    file << R"({"displayTimeUnit": "ns", "traceEvents": [)";
    std::map<std::string, std::size_t> processes;
    std::map<std::pair<std::size_t, std::size_t>, double> busy_until;
    for (const timed_span& span : spans) {
        const auto [process, is_new] = processes.try_emplace(span.row->device, processes.size() + 1);
        const std::size_t pid = process->second;
        const std::size_t tid = 1000 * pid + span.queue; // A viewer takes these to be unique among all processes.
        const auto name = [&](const char* what, const std::string& text) {
            write({{"ph", "M"}, {"name", what}, {"pid", pid}, {"tid", tid}, {"args", {{"name", text}}}});
        };
        if (is_new) name("process_name", span.row->device);
        const auto [track, is_first] = busy_until.try_emplace({pid, span.queue});
        if (is_first) name("thread_name", span.queue == 0 ? "own queue" : fmt::format("queue {}", span.queue));
        // A device's clock is coarse late in a run, and a viewer drops events of one thread that overlap.
        const double start = std::max(1e6 * span.start, track->second);
        track->second = start + 1e6 * span.seconds + 2e-3;
        write({{"ph", "X"},
               {"name", span.row->name},
               {"cat", categories[static_cast<std::size_t>(span.kind)]},
               {"pid", pid},
               {"tid", tid},
               {"ts", start},
               {"dur", 1e6 * span.seconds},
               {"args", {{"bytes", span.bytes}}}});
    }
    file << "\n]}\n";
}

} // namespace orime::detail::watch
