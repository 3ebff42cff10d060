// Finding and naming devices.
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

enum class device_kind { cpu, gpu };

/// Totals for one device since the program started.
struct device_counters {
    std::int64_t bytes_to_device = 0;
    std::int64_t bytes_to_host = 0;
    std::int64_t bytes_allocated = 0;  ///< Releases are not taken off.
    std::int64_t kernels_compiled = 0; ///< From source: a kernel found in the disk cache does not count.
    std::int64_t bytes_in_use = 0;     ///< Now. Memory that is kept for reuse does not count.
    std::int64_t copies_to_device = 0;
    std::int64_t copies_to_host = 0;
    std::int64_t launches = 0; ///< Of loops and scalar arithmetic, outside graphs. A reduction may take two.
};

struct device_properties {
    std::int64_t memory_bytes = 0;
    std::int64_t max_allocation_bytes = 0;
    int compute_units = 0; ///< A GPU's multiprocessors, or a CPU's threads.
    int max_gang_lanes = 0;
    std::int64_t max_shared_bytes = 0; ///< Of all of a gang's shared arrays.
    bool has_doubles = false;
};

/// A cheap handle. Devices live until the program ends.
class device {
public:
    /// The device that ORIME_DEVICE names, else the first of CUDA, an OpenCL GPU and OpenMP that has no limitation.
    device();
    /// "cuda", "opencl:1" and the like. Throws input_error for an unknown name, device_error for an absent device.
    explicit device(std::string_view name);

    /// The name with its number, such as "cuda:0".
    [[nodiscard]] const std::string& name() const;
    /// The hardware, in its vendor's words.
    [[nodiscard]] const std::string& description() const;
    /// Why it refuses ordinary kernels, and so is never the default unless it is named. Empty for most devices.
    [[nodiscard]] const std::string& limitation() const;
    [[nodiscard]] device_kind kind() const;
    [[nodiscard]] device_properties properties() const;
    [[nodiscard]] device_counters counters() const;

    friend bool operator==(const device&, const device&) = default;

private:
    friend struct detail::access;
    explicit device(detail::device_state* state) : state_(state) {}

    detail::device_state* state_;
};

[[nodiscard]] std::vector<device> devices();

struct missing_backend {
    std::string name;
    std::string reason;
};

/// The backends that offer no device here, and why.
[[nodiscard]] std::vector<missing_backend> missing_backends();

/// Waits for all queues of all devices.
void wait();

} // namespace orime
