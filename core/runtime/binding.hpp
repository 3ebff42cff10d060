// Finds each operand of a step on a device, moving what must move. Callers hold the runtime's lock.
#pragma once

#include "core/runtime/device_state.hpp"

namespace orime::detail {

/// A step as slots.
struct bound_step {
    const traced_kernel* kernel;
    std::string_view label;
    std::vector<slot> slots; ///< The header and the operands.
    bool aliased;

    [[nodiscard]] std::int64_t field(int which) const {
        return static_cast<std::int64_t>(slots[static_cast<std::size_t>(which)].bits);
    }
};

/// "loop "axpy" at main.cpp:12", for messages.
std::string describe(const step& work);

/// The number of iterations. Throws input_error for extents that make no sense.
std::int64_t count_items(const step& work);

std::vector<slot> header_slots(const step& work);

/// Throws input_error unless all of the user's memory that the step needs is in a data region on `device`.
void require_present(const step& work, device_state& device);

/// Copies, for the length of one loop, the user's memory that is in no data region.
class staging {
public:
    staging() = default;
    staging(const step& work, device_state& device);

    [[nodiscard]] const mirror* find(const host_bytes& memory) const;
    /// Waits for the loop if it used any copy, and brings back what it wrote.
    void finish(device_state& device) const;

private:
    std::vector<mirror> copies_;
    std::vector<host_bytes> written_;
};

bound_step bind(const step& work, device_state& device, const staging& copies = {});

} // namespace orime::detail
