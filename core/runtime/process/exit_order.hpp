// Keeps the drivers alive until the program's own static destructors and exit handlers have run.
//
// Exit handlers run in the reverse of the order in which they were registered. A driver is loaded at its first use, so
// it would shut down before every static object that is older than that, and no such object could launch a kernel.
#pragma once

namespace orime::detail {

/// While one exists, whatever registers an exit handler on this thread is taken for a part of a driver. The handlers
/// of such a library run after the program's, as if it had been loaded before the program started.
class late_exit_scope {
public:
    late_exit_scope() noexcept;
    ~late_exit_scope();
    late_exit_scope(const late_exit_scope&) = delete;
    late_exit_scope& operator=(const late_exit_scope&) = delete;

private:
    bool was_in_driver_;
};

/// Has `finish` called at exit before any driver shuts down, perhaps several times. It replaces an earlier function.
void before_drivers_exit(void (*finish)() noexcept);

} // namespace orime::detail
