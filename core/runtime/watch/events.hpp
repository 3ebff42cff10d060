// Reports the runtime's events to the log and the profile. While both are off, each call only tests a flag.
#pragma once

#include "core/runtime/device/device_state.hpp"
#include "core/runtime/watch/settings.hpp"

#include <orime/detail/data_clause.hpp>

#include <functional>

namespace orime::detail::watch {

/// Calls `run`, which submits the launches, and reports them. `bytes` is their memory traffic, for a profile.
void watch_launch(device_state& device, const std::string& name, double bytes, std::span<const launch> launches,
                  const std::function<void()>& run);
void watch_copy(device_state& device, direction way, const data_label& label, const std::function<void()>& run,
                const host_bytes* transient);

/// Calls `run`, which makes a copy, and reports it. `transient` is the user's memory if it is staged for one loop.
template <std::invocable Run>
void copying(device_state& device, direction way, const data_label& label, const Run& run,
             const host_bytes* transient = nullptr) {
    if (settings().watches_copies())
        watch_copy(device, way, label, run, transient);
    else
        run();
}

void note_graph(device_state& device, std::size_t loops, std::int64_t passes);
void note_entry(device_state& device, const data_item& clause, bool is_new);
void note_exit(device_state& device, const data_label& label, bool is_last);
void note_wait(const device_state& device, std::size_t queue);
void note_wait_for_all();

/// Returns text such as "40 groups of 256 lanes".
std::string describe_launches(const device_state& device, std::span<const launch> launches);

} // namespace orime::detail::watch
