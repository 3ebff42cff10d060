// What orime::print leaves on a device for the host to format: 32-bit words, the first of which counts the records.
// A record is the number of a format, then the low and high half of each value.
#pragma once

#include <orime/print.hpp>

#include <span>

namespace orime::detail::print_log {

inline constexpr std::uint32_t record_words = 1 + 2 * max_printed_values;
inline constexpr std::uint32_t most_records = 1 << 16;

/// Writes whole records to standard output.
void write(std::span<const std::uint32_t> records);

/// While it lives, native kernels on this thread print nothing.
class muted {
public:
    muted();
    muted(const muted&) = delete;
    muted& operator=(const muted&) = delete;
    ~muted();
};

} // namespace orime::detail::print_log
