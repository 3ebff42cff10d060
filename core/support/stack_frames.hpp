// Finds the call on this thread's stack to which an address belongs.
#pragma once

#include <cstdint>
#include <optional>

namespace orime::detail {

/// While one call of a function lasts, its frame compares equal to itself and to no other's.
struct stack_frame {
    std::uintptr_t top;
    std::uintptr_t returns_to;

    friend bool operator==(const stack_frame&, const stack_frame&) = default;
};

/// Returns nothing for an address that is in no running call's frame.
std::optional<stack_frame> frame_holding(const void* address);

} // namespace orime::detail
