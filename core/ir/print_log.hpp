// The device buffer that orime::print fills and the host formats. It is made of 32-bit words, and the first counts the
// records. A record is the index of a format string, then the low and high half of each value.
#pragma once

#include <orime/detail/lifted_kernel.hpp>
#include <orime/print.hpp>

#include <span>

namespace orime::detail::print_log {

inline constexpr std::uint32_t record_words = 1 + 2 * max_printed_values;
inline constexpr std::uint32_t max_records = 1 << 16;

/// Records the statements that append a record. Throws kernel_error if the format does not suit the values.
void trace(print_style style, std::string_view format, std::span<const printed_value> values);

/// Writes whole records, each to the stream of its style.
void write(std::span<const std::uint32_t> records);

/// Silences orime::print in native kernels on this thread, for as long as it exists.
class muted {
public:
    muted();
    muted(const muted&) = delete;
    muted& operator=(const muted&) = delete;
    ~muted();
};

} // namespace orime::detail::print_log
