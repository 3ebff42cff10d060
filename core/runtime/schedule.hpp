// Checks a loop's clauses against its kernel and its device.
#pragma once

#include "core/runtime/operands.hpp"

namespace orime::detail {

/// In a group: a gang's, else the vector length, else the usual number. Saturates.
std::int64_t lanes_of(const step& work);

/// Throws input_error, with the limit, for what the device cannot run.
void check_schedule(const step& work, const device_state& device);

/// Whether the host must read the scalar that is the loop's extent: the order of a sum depends on it.
inline bool needs_count_on_host(const step& work) { return work.count && !work.code->traced->is_plain_loop(); }

/// The integer of this type at `place`. One that is negative gives 0.
inline std::int64_t read_count(const void* place, number_type type) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, place, ir::size_of(type));
    return std::max<std::int64_t>(0, type == number_type::i32 ? from_bits<int>(bits) : from_bits<std::int64_t>(bits));
}

/// The same loop, with the present value of that scalar as its extent.
step with_known_count(const step& work);

} // namespace orime::detail
