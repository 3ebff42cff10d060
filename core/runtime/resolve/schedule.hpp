// Checks a loop's clauses against its kernel and its device.
#pragma once

#include "core/runtime/resolve/resolved_loop.hpp"

namespace orime::detail {

/// Returns the lanes in a group: those of a gang, or the vector length, or the default. It saturates on overflow.
std::int64_t lanes_of(const resolved_loop& work);

/// Throws input_error, naming the limit, for a schedule that the device cannot run.
void check_schedule(const resolved_loop& work, const device_state& device);

/// Returns whether the host must read the scalar that is the loop's extent, because the order of a sum depends on it.
inline bool needs_count_on_host(const resolved_loop& work) { return work.count && !work.kernel->is_plain_loop(); }

/// Reads the integer of this type at `place`. A negative value gives 0.
inline std::int64_t read_count(const void* place, number_type type) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, place, ir::size_of(type));
    return std::max<std::int64_t>(0, type == number_type::i32 ? from_bits<int>(bits) : from_bits<std::int64_t>(bits));
}

/// Reads the scalar that is the loop's extent, and counts the iterations with its value.
void read_extent(resolved_loop& work);

} // namespace orime::detail
