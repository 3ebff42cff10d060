// Finds devices. It loads a backend only when it is asked about it, because loading a driver takes time.
#pragma once

#include "core/runtime/device/device_state.hpp"

#include <deque>

namespace orime::detail {

struct found_devices {
    std::deque<device_state> devices;
    std::string why_none;
};

found_devices& discover(const backend_entry& entry);
/// Throws input_error for an unknown name, and device_error for a device that is absent.
device_state& named_device(std::string_view name);
/// Returns the device that ORIME_DEVICE names, or else the best one. The caller need not hold the lock.
device_state& default_device();
/// Returns the devices that have been found so far. It loads no driver.
std::vector<device_state*> known_devices();

} // namespace orime::detail
