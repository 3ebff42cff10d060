#include "core/runtime/watch/profile.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail::watch {
namespace {

/// Advice starts at this many copies. Fewer may only be those at the program's start and end.
constexpr std::int64_t repeated_copies = 4;

double seconds_of(const profile_row& row) {
    return row[span_kind::kernel].seconds + row[span_kind::copy_in].seconds + row[span_kind::copy_out].seconds;
}

std::string figures(double seconds, double bytes) {
    return fmt::format("{:>11.3f} {:>14.0f} {:>9.1f}", 1e3 * seconds, bytes, seconds > 0 ? bytes / seconds / 1e9 : 0);
}

} // namespace

std::string format_table(std::vector<profile_row> rows) {
    std::ranges::sort(rows, std::ranges::greater(), seconds_of);
    const std::string columns = fmt::format("{:>11} {:>14} {:>9}  {:<9}", "Device ms", "Bytes", "GB/s", "Device");
    std::string kernels = fmt::format("orime: profile\n{:>17} {} Kernel\n", "Calls", columns);
    std::string arrays;
    std::string advice;
    for (const profile_row& row : rows) {
        const span_total& calls = row[span_kind::kernel];
        const span_total& in = row[span_kind::copy_in];
        const span_total& out = row[span_kind::copy_out];
        const std::string rest = fmt::format(
            "{}  {:<9} {}", figures(seconds_of(row), calls.bytes + in.bytes + out.bytes), row.device, row.name);
        if (calls.calls > 0)
            kernels += fmt::format("{:>17} {}\n", calls.calls, rest);
        else
            arrays += fmt::format("{:>8} {:>8} {}\n", in.calls, out.calls, rest);
        if (row.transient && in.calls >= repeated_copies)
            advice += fmt::format("orime: {} was copied to {} {} times, by each loop that used it; "
                                  "an orime::data_region around those loops would keep it there\n",
                                  row.name, row.device, in.calls);
    }
    if (arrays.empty()) return kernels;
    return kernels + fmt::format("{:>8} {:>8} {} Array\n", "In", "Out", columns) + arrays + advice;
}

} // namespace orime::detail::watch
