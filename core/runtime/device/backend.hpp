// Declares the interface that a backend implements for one device. Failures are thrown as device_error.
// Any thread may call any member at any time, and usually does so without the runtime's lock.
#pragma once

#include "core/ir/function.hpp"
#include "core/runtime/device/launch.hpp"
#include "core/runtime/device/traits.hpp"

#include <span>
#include <string_view>

namespace orime::detail {

class planner;

/// Says what kind of host memory a copy uses.
enum class host_side {
    pageable,
    pinned,    ///< The memory comes from this device's allocate_pinned.
    overlapped ///< The memory is pinned, and the call may return before the copy completes.
};

/// A marker is an event that is recorded on a queue.
class marker {
public:
    virtual ~marker() = default;

    virtual void wait() const = 0;
    /// Returns the time between two markers. Both must have been reached, and profiling must be on.
    [[nodiscard]] virtual double seconds_since(const marker& earlier) const = 0;
};

/// A command queue is a stream: its commands take effect in the order of the calls.
class command_queue {
public:
    virtual ~command_queue() = default;

    virtual void zero(kernel_arg target, std::size_t bytes) = 0;
    /// Unless the copy is overlapped, these two return only when the host's memory may be used again.
    virtual void upload(kernel_arg target, const void* source, std::size_t bytes, host_side kind) = 0;
    virtual void download(void* target, kernel_arg source, std::size_t bytes, host_side kind) = 0;
    virtual void submit(const launch& work) = 0;
    /// If `guard` names a buffer, no launch may take effect unless the 64-bit integer there is positive.
    /// Compiled kernels test that themselves.
    virtual std::unique_ptr<sequence> prepare(std::vector<launch> launches, kernel_arg guard) = 0;
    virtual void wait() = 0;

    /// mark() and follow() are called under the runtime's lock, so they must not wait for the device.
    virtual std::unique_ptr<marker> mark() = 0;
    /// Makes later commands wait for the marker.
    virtual void follow(const marker& reached) = 0;

    /// Returns the vendor's handle, such as a CUstream.
    virtual void* native() = 0;
};

class backend {
public:
    virtual ~backend() = default;

    [[nodiscard]] virtual const device_traits& traits() const = 0;
    /// Says why the device refuses everyday kernels, as in "it lacks denormals in float". It is then used only by name.
    /// Finding that out may take a launch.
    virtual const std::string& limitation() {
        static const std::string& none = *new std::string;
        return none;
    }
    /// These two must be quick, so they leave the driver to be started at its first use. Their results are never
    /// destroyed.
    virtual std::unique_ptr<planner> make_planner(device_state& device) = 0;
    virtual std::unique_ptr<command_queue> make_queue() = 0;

    /// `bytes` is never 0. A buffer may be released while queued commands still use it.
    virtual void* allocate(std::size_t bytes) = 0;
    virtual void release(void* buffer) noexcept = 0;
    virtual void* allocate_pinned(std::size_t bytes) = 0;
    virtual void release_pinned(void* memory) noexcept = 0;

    /// Calls another library, which expects the device to be the thread's current one.
    virtual void call_as_current(const std::function<void()>& function) { function(); }

    /// Only the JIT planner calls it.
    virtual std::unique_ptr<program> build(const ir::kernel& kernel) = 0;
};

/// Lists the devices of one backend, GPUs first. Throws device_error, with the reason, if there are none.
using discovery = std::vector<std::unique_ptr<backend>> (*)();

struct backend_entry {
    std::string_view name;
    discovery discover; ///< It is null if the backend was left out of this build.
};

/// Returns the backends in order of preference. CMake generates the definition.
std::span<const backend_entry> backend_list();

} // namespace orime::detail
