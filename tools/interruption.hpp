// Turns Ctrl-C, and the SIGTERM of a launcher or a batch system, into a request to stop.
#pragma once

namespace orime::command {

/// From this call on, such a signal is only noted. Another, more than a second later, ends the process.
void defer_interruption();

[[nodiscard]] bool is_interrupted();

} // namespace orime::command
