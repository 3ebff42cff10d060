// Finds each operand of a step on a device, moving what must move. Callers hold the runtime's lock.
#pragma once

#include "core/runtime/operands.hpp"
#include "core/runtime/staging.hpp"

namespace orime::detail {

/// A step as slots.
struct bound_step {
    const traced_kernel* kernel;
    const step* original;
    std::vector<slot> slots; ///< The header and the operands.
    bool aliased;
    slot count = {}; ///< Of a loop over a scalar.

    [[nodiscard]] std::int64_t field(int which) const {
        return static_cast<std::int64_t>(slots[static_cast<std::size_t>(which)].bits);
    }
    /// The slots from operand k on.
    [[nodiscard]] std::span<const slot> from_operand(std::size_t k) const {
        return std::span(slots).subspan(static_cast<std::size_t>(header::size(kernel->rank())) + k);
    }
};

/// Whether an array that the step writes overlaps another of its arrays.
bool is_aliased(const step& work);

std::vector<slot> header_slots(const step& work);

/// Throws input_error unless all of the user's memory that the step needs is in a data region on `device`.
void require_present(const step& work, device_state& device);

/// The layouts must have been settled: see arrange.hpp.
bound_step bind(const step& work, device_state& device, const staging& copies = {});

} // namespace orime::detail
