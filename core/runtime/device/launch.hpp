// Defines the launches that a planner makes of a loop, and that a queue runs.
#pragma once

#include <orime/detail/loop_request.hpp>

#include <atomic>
#include <functional>
#include <variant>

namespace orime::detail {

/// A program is a kernel that a backend has compiled.
class program {
public:
    virtual ~program() = default;

    bool from_cache = false;
    int lanes = 0;         ///< Each group has this many threads.
    std::vector<int> args; ///< It holds each parameter's position among the arguments of the kernel's loops.
};

/// Launches a grid of groups on a device that compiles its kernels.
struct kernel_launch {
    program* code = nullptr;
    std::int64_t groups = 0;
    std::vector<kernel_arg> arguments; ///< There is one for each parameter, except internal arrays.
    /// All groups must run at once. Such a launch is only ever submitted, and never prepared.
    bool is_cooperative = false;
};

/// Runs on the host's threads, each of which calls task(begin, end) on its part of [0, size).
struct host_launch {
    std::function<void(std::int64_t, std::int64_t)> task;
    std::int64_t size = 0;
    bool is_serial = false; ///< It must run on one thread, or is too small to be worth waking the others.
    std::int64_t grain = 1; ///< A part that does not start and end at multiples of this takes some microseconds more.
    /// It is set if units may be slow or uneven. It holds the seconds that one took last time, or a negative number.
    std::atomic<float>* unit_seconds = nullptr;

    void run_whole() const {
        if (size > 0) task(0, size);
    }
};

/// A queue is given only the kind that its own backend's planner makes.
using launch = std::variant<kernel_launch, host_launch>;

/// A sequence holds launches that are ready to run many times, as a CUDA graph does.
class sequence {
public:
    virtual ~sequence() = default;

    virtual void run(std::int64_t repeats) = 0;
};

} // namespace orime::detail
