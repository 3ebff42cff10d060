// Implements the backend for an NVIDIA GPU, through the driver API.
#include "core/runtime/device/backend.hpp"

#include "backends/common/driver_scope.hpp"
#include "backends/common/kernel_cache.hpp"
#include "backends/common/tuning.hpp"
#include "backends/cuda/api.hpp"
#include "backends/cuda/compiler.hpp"
#include "backends/cuda/queues.hpp"
#include "backends/cuda/transit.hpp"
#include "core/runtime/jit/jit_planner.hpp"
#include "core/runtime/watch/settings.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime::detail::cuda {
namespace {

int attribute(CUdevice device, CUdevice_attribute which) {
    int value = 0;
    check(api().cuDeviceGetAttribute(&value, which, device), "describe a device");
    return value;
}

class cuda_backend : public backend {
public:
    cuda_backend(CUdevice device, int driver_version)
        : queues_(device), compiler_(10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                                         attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
                                     driver_version) {
        std::array<char, 256> name{};
        check(api().cuDeviceGetName(name.data(), name.size(), device), "name a device");
        std::size_t memory = 0;
        check(api().cuDeviceTotalMem(&memory, device), "describe a device");
        traits_ = {.description = name.data(),
                   .kind = device_kind::gpu,
                   .has_device_fence = true,
                   .has_cooperative_launch = attribute(device, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH) != 0,
                   .stages_pageable = true,
                   .parameter_bytes = 4096,
                   .limits = {.memory_bytes = static_cast<std::int64_t>(memory),
                              .max_allocation_bytes = static_cast<std::int64_t>(memory),
                              .compute_units = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                              .max_gang_lanes = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                              .max_shared_bytes = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                              .has_doubles = true},
                   .kernels = hopper_tuning,
                   .graphs = batched_passes};
        traits_.kernels.most_fencing_groups /= 2; // In a CUDA graph, a second launch costs less than it does elsewhere.
    }

    [[nodiscard]] const device_traits& traits() const override { return traits_; }
    std::unique_ptr<planner> make_planner(device_state& device) override {
        return std::make_unique<jit_planner>(device);
    }
    std::unique_ptr<command_queue> make_queue() override { return queues_.make_queue(); }

    void* allocate(std::size_t bytes) override {
        const in_context scope(context());
        CUdeviceptr address = 0;
        check(api().cuMemAlloc(&address, bytes), fmt::format("allocate {} bytes", bytes));
        return reinterpret_cast<void*>(address); // NOLINT(performance-no-int-to-ptr)
    }

    void release(void* buffer) noexcept override {
        const in_context scope(context());
        queues_.drain();
        api().cuMemFree(address_of({buffer}));
    }

    void* allocate_pinned(std::size_t bytes) override {
        const in_context scope(context());
        void* memory = nullptr;
        check(api().cuMemHostAlloc(&memory, bytes, CU_MEMHOSTALLOC_PORTABLE), fmt::format("pin {} bytes", bytes));
        return memory;
    }

    void release_pinned(void* memory) noexcept override {
        const in_context scope(context());
        queues_.drain();
        api().cuMemFreeHost(memory);
    }

    std::unique_ptr<program> build(const ir::kernel& kernel) override {
        const in_context scope(context());
        const driver_scope compiling(driver_call::compiles);
        const std::string source = print_source(kernel);
        watch::dump_source(kernel.name, "cu", source);
        const std::string key = compiler_.signature() + source;
        auto built = std::make_unique<cuda_program>();
        CUmodule module = nullptr;
        const std::optional<std::string> cached = cache_.find(key);
        built->from_cache = cached && api().cuModuleLoadData(&module, cached->c_str()) == CUDA_SUCCESS;
        if (!built->from_cache) {
            const std::string image = compiler_.compile(source);
            check(api().cuModuleLoadData(&module, image.c_str()), "load a kernel");
            cache_.store(key, image);
        }
        check(api().cuModuleGetFunction(&built->function, module, kernel.name.c_str()), "find a kernel");
        return built;
    }

private:
    CUcontext context() { return queues_.context(); }

    queues queues_;
    compiler compiler_;
    kernel_cache cache_ = kernel_cache::from_environment();
    device_traits traits_;
};

} // namespace

std::vector<std::unique_ptr<backend>> discover() {
    const driver_scope scope(driver_call::starts);
    check(api().cuInit(0), "start");
    int version = 0;
    int count = 0;
    check(api().cuDriverGetVersion(&version), "give its version");
    check(api().cuDeviceGetCount(&count), "count its devices");
    if (count == 0) throw device_error("NVIDIA's driver sees no GPU");

    std::vector<std::unique_ptr<backend>> found;
    for (int number = 0; number < count; ++number) {
        CUdevice device = 0;
        check(api().cuDeviceGet(&device, number), "open a device");
        found.push_back(std::make_unique<cuda_backend>(device, version));
    }
    return found;
}

} // namespace orime::detail::cuda
