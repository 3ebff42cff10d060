// A loop that a program launches again and again needs no new plan: only its operands can have changed.
// Callers hold the runtime's lock.
#pragma once

#include "core/runtime/backend.hpp"

namespace orime::detail {

struct bound_step;

/// Of one kernel on one device.
class last_launch {
public:
    /// It keeps only a plain loop of built code, over numbers, scalars and arrays without structure.
    void remember(const bound_step& work, std::span<const launch> launches);

    /// Null unless the step differs in its operands alone. Otherwise it brings those to the device.
    const launch* renew(const step& work, device_state& device);

private:
    std::array<extent, max_loop_rank> extents_ = {};
    schedule spread_ = {};
    std::vector<slot> slots_;
    launch launch_ = {};
};

} // namespace orime::detail
