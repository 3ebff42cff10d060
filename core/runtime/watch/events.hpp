// Where the runtime tells what it does. While nobody watches, each call is one test of a flag.
// Callers hold the runtime's lock.
#pragma once

#include "core/runtime/device_state.hpp"
#include "core/runtime/watch/settings.hpp"

#include <functional>

namespace orime::detail::watch {

void watch_launch(const step& work, device_state& device, std::span<const launch> launches,
                  const std::function<void()>& run);
void watch_copy(device_state& device, direction way, const data_label& label, const std::function<void()>& run,
                const host_bytes* transient);

template <std::invocable Run>
void launching(const step& work, device_state& device, std::span<const launch> launches, const Run& run) {
    if (settings().watches_launches() && !launches.empty())
        watch_launch(work, device, launches, run);
    else
        run();
}

/// `transient` is the user's memory, if it is copied for one loop.
template <std::invocable Run>
void copying(device_state& device, direction way, const data_label& label, const Run& run,
             const host_bytes* transient = nullptr) {
    if (settings().watches_copies())
        watch_copy(device, way, label, run, transient);
    else
        run();
}

void note_graph(device_state& device, std::size_t steps, std::int64_t passes);
void note_entry(device_state& device, const data_item& clause, bool is_new);
void note_exit(device_state& device, const data_label& label, bool is_last);
void note_wait(const device_state& device, std::size_t queue);
void note_wait_for_all();

/// Such as "40 groups of 256 lanes".
std::string describe_launches(const device_state& device, std::span<const launch> launches);

/// Defined in explain.cpp. It speaks once for each loop and device.
void explain(const step& work, device_state& device, std::span<const launch> launches);

} // namespace orime::detail::watch
