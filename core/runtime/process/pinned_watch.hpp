// On the check device, a copy of pinned memory completes at once, but on a GPU it would be in flight until the host
// waits for its queue. So the memory is guarded for that long.
#pragma once

#include <cstddef>
#include <span>

namespace orime::detail::pinned_watch {

/// Notes a copy that is in flight. Its guard begins when the last pause ends.
void add(std::span<std::byte> memory, bool allows_reads);
/// Ends all guards, because the host has waited. Throws check_error if it touched any of the memory before that.
void end();

/// Lifts the guards for a scope, in which Orime itself may use the memory.
class pause {
public:
    pause();
    pause(const pause&) = delete;
    pause& operator=(const pause&) = delete;
    ~pause();
};

} // namespace orime::detail::pinned_watch
