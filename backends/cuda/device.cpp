// Finds NVIDIA's GPUs, through the driver API.
#include "backends/cuda/device.hpp"

#include "backends/common/driver_scope.hpp"
#include "backends/common/lazy.hpp"
#include "backends/common/tuning.hpp"
#include "backends/cuda/compiler.hpp"

#include <fmt/format.h>

namespace orime::detail::cuda {
namespace {

using context_handle = struct opaque_context*;

/// Uses the primary context, which it shares with the user's own CUDA code. That is made on first use: it takes time
/// and memory that listing devices should not.
class nvidia_gpu : public cuda_hip::gpu {
public:
    using gpu::gpu;

    std::optional<int> enter() override {
        context_handle own = context_.get([&] {
            const driver_scope scope(driver_call::starts);
            context_handle primary = nullptr;
            calls.check(retain_primary_(&primary, handle), "create a context");
            return primary;
        });
        context_handle current = nullptr;
        get_current_(&current);
        return current != own && push_(own) == cuda_hip::success ? std::optional(0) : std::nullopt;
    }

    void leave(int /*earlier*/) noexcept override {
        context_handle popped = nullptr;
        pop_(&popped);
    }

private:
    cuda_hip::status (*retain_primary_)(context_handle*, int) = calls.library.function("cuDevicePrimaryCtxRetain");
    cuda_hip::status (*get_current_)(context_handle*) = calls.library.function("cuCtxGetCurrent");
    cuda_hip::status (*push_)(context_handle) = calls.library.function("cuCtxPushCurrent_v2");
    cuda_hip::status (*pop_)(context_handle*) = calls.library.function("cuCtxPopCurrent_v2");
    lazy<context_handle> context_;
};

} // namespace

std::vector<std::unique_ptr<backend>> discover() {
    const driver_scope scope(driver_call::starts);
    static const auto& calls =
        *new cuda_hip::call_table{cuda_hip::vendor::nvidia, {{"libcuda.so.1"}, "install NVIDIA's driver"}};
    return open_each_gpu(calls, [&](int number, int version) {
        auto device = std::make_unique<nvidia_gpu>(calls, number);
        const int capability =
            10 * device->attribute(major_capability_attribute) + device->attribute(minor_capability_attribute);
        device_traits traits{.driver = fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10),
                             .starts_groups_in_order = true,
                             .has_independent_lanes = capability >= 70,
                             .kernels = hopper_tuning,
                             .graphs = batched_passes};
        return make_backend(std::move(device), attributes, std::move(traits),
                            [&] { return make_compiler(capability, version); });
    });
}

} // namespace orime::detail::cuda
