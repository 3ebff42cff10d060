/// \file
/// Finding and naming devices.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace orime {

namespace detail {
class device_state;
struct access;
} // namespace detail

/// Whether a device is a CPU or a GPU, whichever backend drives it.
enum class device_kind {
    cpu, ///< The device is a CPU, as `openmp` is.
    gpu  ///< The device is a GPU, under CUDA, HIP or OpenCL.
};

/// One device's totals since the program started, as device::counters() returns them.
struct device_counters {
    std::int64_t bytes_to_device = 0;  ///< The bytes copied from the host.
    std::int64_t bytes_to_host = 0;    ///< The bytes copied to the host.
    std::int64_t bytes_allocated = 0;  ///< The bytes of all allocations. Releases are not subtracted.
    std::int64_t kernels_compiled = 0; ///< The kernels compiled from source, and not found in the disk cache.
    std::int64_t bytes_in_use = 0;     ///< The bytes held now, without those kept for reuse.
    std::int64_t copies_to_device = 0; ///< The number of copies from the host.
    std::int64_t copies_to_host = 0;   ///< The number of copies to the host.
    std::int64_t launches = 0;         ///< The kernel launches outside graphs. A reduction or a scan may take several.
};

/// A device's size and limits, as device::properties() returns them.
struct device_properties {
    std::int64_t memory_bytes = 0;         ///< The size of its memory.
    std::int64_t max_allocation_bytes = 0; ///< The size of its largest allocation.
    int compute_units = 0;                 ///< The number of a GPU's multiprocessors, or of a CPU's threads.
    int max_gang_lanes = 0;                ///< The most lanes that a gang may have.
    std::int64_t max_shared_bytes = 0;     ///< The most that a gang's shared() arrays may hold together.
    bool has_doubles = false;              ///< Whether its kernels may use `double`.
};

/// A handle to a GPU or a CPU that runs loops. It is cheap to copy, and valid until the program ends.
class device {
public:
    /// Gives the default device. That is the one that `ORIME_DEVICE` names, or else the first of CUDA, HIP, an OpenCL
    /// GPU and OpenMP that has no limitation().
    /// \throws input_error if `ORIME_DEVICE` is not a device's name.
    /// \throws device_error if that device is absent, or if there is no device.
    device();
    /// Finds a device by its name: `cuda`, `hip`, `opencl`, `openmp` or `check`, with an optional number as in
    /// `cuda:1`.
    /// \throws input_error if the name is unknown.
    /// \throws device_error if the device is absent. There is no fallback.
    explicit device(std::string_view name);

    /// Returns the name with its number, such as `cuda:0`.
    [[nodiscard]] const std::string& name() const;
    /// Returns the vendor's name for the hardware.
    [[nodiscard]] const std::string& description() const;
    /// Returns the names and versions of its driver and compiler, or an empty string if it needs none.
    [[nodiscard]] const std::string& driver() const;
    /// Returns why the device would refuse everyday kernels, or an empty string if it would not. A device with a
    /// limitation is used only if it is named.
    [[nodiscard]] const std::string& limitation() const;
    /// Returns whether it is a CPU or a GPU.
    [[nodiscard]] device_kind kind() const;
    /// Returns its size and limits.
    [[nodiscard]] device_properties properties() const;
    /// Returns its totals of copies, allocations and launches so far.
    [[nodiscard]] device_counters counters() const;

    /// Two handles are equal if they refer to the same device.
    friend bool operator==(const device&, const device&) = default;

private:
    friend struct detail::access;
    explicit device(detail::device_state* state) : state_(state) {}

    detail::device_state* state_;
};

/// Lists the devices of all backends on this machine.
[[nodiscard]] std::vector<device> devices();

/// A backend that offers no device on this machine.
struct missing_backend {
    std::string name;   ///< The backend's name, such as `cuda`.
    std::string reason; ///< The cause, as text for a person to read.
};

/// Lists the backends that offer no device on this machine, and why.
[[nodiscard]] std::vector<missing_backend> missing_backends();

/// Waits for all queues of all devices. It also throws any error that a destructor could not.
void wait();

} // namespace orime
