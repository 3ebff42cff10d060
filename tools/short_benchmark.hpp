// Measures a device in a few seconds, for the report of "orime selftest --benchmark".
#pragma once

#include <orime/device.hpp>

#include <string_view>
#include <vector>

namespace orime::command {

struct measurement {
    std::string_view name;
    std::string_view unit;
    double value;
};

/// Each figure is the best of several rounds. Throws device_error if the device fails.
[[nodiscard]] std::vector<measurement> short_benchmark(const device& where);

} // namespace orime::command
