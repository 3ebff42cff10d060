// Work in a process of its own.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <functional>

namespace process_test {

inline pid_t start_child(const std::function<int()>& work) {
    const pid_t child = ::fork();
    if (child == 0) {
        ::alarm(120);
        [&]() noexcept { ::_exit(work()); }();
    }
    return child;
}

/// What the child's work returned, or -1 if it crashed or hung.
inline int result_of(pid_t child) {
    int status = 0;
    return child > 0 && ::waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

inline int in_child(const std::function<int()>& work) { return result_of(start_child(work)); }

} // namespace process_test
