// On a device that checks, a copy of pinned memory is complete at once, but on a GPU it would be under way until its
// queue is waited for. So the memory is guarded for that long. Callers hold the runtime's lock.
#pragma once

#include <cstddef>
#include <span>

namespace orime::detail::pinned_watch {

/// The guard begins when the last pause ends.
void add(std::span<std::byte> memory, bool allows_reads);
/// The host has waited. Throws check_error if it touched any of the memory before.
void end();

/// Orime's own use of the memory is no mistake.
class pause {
public:
    pause();
    pause(const pause&) = delete;
    pause& operator=(const pause&) = delete;
    ~pause();
};

} // namespace orime::detail::pinned_watch
