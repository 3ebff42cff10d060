// What the core needs from one device. A backend holds no algorithm.
// Operations go to the current queue, take effect in the order of the calls, and throw device_error when they fail.
#pragma once

#include "core/ir/function.hpp"

#include <orime/detail/step.hpp>

#include <span>
#include <string_view>

namespace orime::detail {

struct device_traits {
    std::string description;
    /// Why it refuses ordinary kernels, as in "it lacks denormals in float". Such a device is used only if it is named.
    std::string limitation = {};
    device_kind kind = device_kind::cpu;
    /// It runs native functions on the host's memory, and builds nothing.
    bool native = false;
    /// It interprets kernels on a copy in the host's memory, to find their mistakes, and builds nothing.
    bool checks = false;
    /// A group can see what other groups of the same launch stored before a fence.
    bool has_device_fence = false;
    /// It can run all groups of a launch at once, if they fit: see program::cooperative.
    bool has_cooperative_launch = false;
    bool has_graphs = false;      ///< The launches of a sequence cost the host next to nothing.
    bool has_addresses = true;    ///< A buffer is its address.
    bool stages_pageable = false; ///< It copies pageable memory in pieces, which it shows to the transfer_watch.
    std::size_t parameter_bytes = 0;
    device_properties limits = {}; ///< The device's own, which may be above what Orime allows.

    [[nodiscard]] bool builds() const { return !native && !checks; }
};

/// What the host's side of a copy is.
enum class host_side {
    pageable,
    pinned,    ///< From this device's allocate_pinned.
    overlapped ///< Pinned, and the call may return before the copy is made.
};

/// The point that a queue had reached.
class marker {
public:
    virtual ~marker() = default;

    /// It may be called without the runtime's lock.
    virtual void wait() const = 0;
    /// Both have been reached, and profiling is on.
    [[nodiscard]] virtual double seconds_since(const marker& earlier) const = 0;
};

class program {
public:
    virtual ~program() = default;

    bool from_cache = false;
    int lanes = 0;
    std::vector<int> slots; ///< Which of its recipe's slots the parameters take.
    /// All groups of a launch must run at once. It goes through submit, and never into a sequence.
    bool cooperative = false;
};

struct checked_launch;

struct launch {
    /// For a device that builds: the code, the number of groups, and a slot for each parameter but the shared ones.
    /// For a native device: the function, the number of items to share out, and all of the step's slots.
    program* code = nullptr;
    native_function native = nullptr;
    std::int64_t size = 0;
    std::vector<slot> slots;
    /// Known to be too little work to be worth waking threads for.
    bool light = false;
    /// For a device that checks, this takes the place of the rest.
    const checked_launch* checked = nullptr;
};

/// Launches made ready to run many times.
class sequence {
public:
    virtual ~sequence() = default;

    virtual void run(std::int64_t repeats) = 0;
};

class backend {
public:
    virtual ~backend() = default;

    [[nodiscard]] virtual const device_traits& traits() const = 0;

    /// `bytes` is never 0.
    virtual void* allocate(std::size_t bytes) = 0;
    virtual void release(void* buffer) noexcept = 0;
    virtual void zero(slot target, std::size_t bytes) = 0;
    /// Unless it is overlapped, both return when the host's memory is free for other use.
    virtual void upload(slot target, const void* source, std::size_t bytes, host_side kind) = 0;
    virtual void download(void* target, slot source, std::size_t bytes, host_side kind) = 0;
    virtual void* allocate_pinned(std::size_t bytes) = 0;
    virtual void release_pinned(void* memory) noexcept = 0;

    virtual std::unique_ptr<program> build(const ir::kernel& kernel) = 0;
    virtual void submit(const launch& work) = 0;
    /// If `guard` names a buffer, no launch may take effect unless the 64-bit integer there is positive.
    /// Built kernels test that themselves.
    virtual std::unique_ptr<sequence> prepare(std::vector<launch> launches, slot guard) = 0;

    /// Queues are numbered from 0, which is current at first, and are made when they are first used.
    virtual void select_queue(std::size_t number) noexcept = 0;
    virtual void* native_queue() = 0;
    virtual std::unique_ptr<marker> mark() = 0;
    /// What the current queue is given from now on waits for the marker.
    virtual void follow(const marker& reached) = 0;
    virtual void wait() = 0;
};

/// The devices of one backend, GPUs first. Throws device_error, with the reason, where there are none.
using discovery = std::vector<std::unique_ptr<backend>> (*)();

struct backend_entry {
    std::string_view name;
    discovery discover; ///< Null if the backend was left out of this build.
};

/// In order of preference. CMake generates the definition.
std::span<const backend_entry> backend_list();

} // namespace orime::detail
