// Times kernels and copies on their device, and reports at exit.
#pragma once

#include "core/runtime/device/device_state.hpp"

#include <orime/detail/data_clause.hpp>

namespace orime::detail::watch {

enum class span_kind { kernel, copy_in, copy_out };

struct span_subject {
    span_kind kind;
    std::string name;
    double bytes;
    const host_bytes* transient = nullptr; ///< This is the user's memory, if it was staged for one loop.
};

/// These two enclose the work to be timed on the device's current queue.
std::unique_ptr<marker> begin_span(device_state& device);
void end_span(device_state& device, std::unique_ptr<marker> start, const span_subject& subject);

struct span_total {
    std::int64_t calls = 0;
    double seconds = 0;
    double bytes = 0;
};

/// Holds the totals of one kernel or one array on one device.
struct profile_row {
    std::string name;
    std::string device;
    bool transient = false;
    std::array<span_total, 3> totals = {}; ///< It is indexed by span_kind.

    [[nodiscard]] const span_total& operator[](span_kind kind) const { return totals[static_cast<std::size_t>(kind)]; }
};

struct timed_span {
    const profile_row* row;
    span_kind kind;
    std::size_t queue;
    double start; ///< It is in seconds since the first span of any device.
    double seconds;
    double bytes;
};

/// These two are defined in profile_table.cpp and timeline.cpp.
std::string format_table(std::vector<profile_row> rows);
void write_timeline(std::ostream& file, std::span<const timed_span> spans);

} // namespace orime::detail::watch
