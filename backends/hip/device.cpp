// Finds AMD's GPUs, through HIP's runtime.
#include "backends/hip/device.hpp"

#include "backends/common/driver_scope.hpp"
#include "backends/common/tuning.hpp"
#include "backends/hip/compiler.hpp"

#include <fmt/format.h>

#include <mutex>

namespace orime::detail::hip {
namespace {

class amd_gpu : public cuda_hip::gpu {
public:
    using gpu::gpu;

    std::optional<int> enter() override {
        int current = 0;
        get_current_(&current);
        const bool has_switched = current != handle && set_current_(handle) == cuda_hip::success;
        // The runtime may start threads in the first call that needs the GPU. Freeing null is a harmless one.
        std::call_once(started_, [&] {
            const driver_scope scope(driver_call::starts);
            calls.succeeded(calls.free(0));
        });
        return has_switched ? std::optional(current) : std::nullopt;
    }
    void leave(int earlier) noexcept override { set_current_(earlier); }

    [[nodiscard]] std::string target() const {
        device_description found{};
        calls.check(describe_(&found, handle), "describe a device");
        return found.target;
    }

private:
    cuda_hip::status (*get_current_)(int*) = calls.library.function("hipGetDevice");
    cuda_hip::status (*set_current_)(int) = calls.library.function("hipSetDevice");
    cuda_hip::status (*describe_)(device_description*, int) = calls.library.function("hipGetDevicePropertiesR0600");
    std::once_flag started_;
};

} // namespace

std::vector<std::unique_ptr<backend>> discover() {
    const driver_scope scope(driver_call::starts);
    static const auto& calls = *new cuda_hip::call_table{cuda_hip::vendor::amd, load_runtime()};
    return open_each_gpu(calls, [&](int number, int version) {
        auto device = std::make_unique<amd_gpu>(calls, number);
        const std::string target = device->target();
        device_traits traits{.driver = fmt::format("HIP {} on {}", version_text(version), target),
                             .kernels = portable_gpu_tuning,
                             .graphs = batched_passes};
        return make_backend(std::move(device), attributes, std::move(traits),
                            [&] { return make_compiler(calls.library, version, target); });
    });
}

} // namespace orime::detail::hip
