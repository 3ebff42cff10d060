// Implements the backend for a device of any OpenCL platform.
#include "core/runtime/device/backend.hpp"

#include "backends/common/driver_scope.hpp"
#include "backends/common/tuning.hpp"
#include "backends/opencl/compiler.hpp"
#include "backends/opencl/kernels.hpp"
#include "backends/opencl/queues.hpp"
#include "backends/opencl/transit.hpp"
#include "core/runtime/jit/jit_planner.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace orime::detail::opencl {
namespace {

class opencl_backend : public backend {
public:
    explicit opencl_backend(cl_device_id device) : queues_(device, traits_), compiler_(device) {
        // OpenCL promises thread safety, but this simulator aborts if two threads run kernels at once.
        if (device_text(device, CL_DEVICE_NAME).starts_with("Oclgrind")) keep_locked_for_good();
        const auto type = device_info<cl_device_type>(device, CL_DEVICE_TYPE);
        const bool is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
        const runtime maker = runtime_of(device);
        traits_ = {.description = device_text(device, CL_DEVICE_NAME),
                   .driver = fmt::format("{}, driver {}", device_text(device, CL_DEVICE_VERSION),
                                         device_text(device, CL_DRIVER_VERSION)),
                   .kind = is_gpu ? device_kind::gpu : device_kind::cpu,
                   .has_device_fence = maker == runtime::nvidia || maker == runtime::rocm,
                   .starts_groups_in_order = maker == runtime::nvidia,
                   .has_independent_lanes = maker == runtime::nvidia,
                   .has_addresses = false,
                   .parameter_bytes = device_info<std::size_t>(device, CL_DEVICE_MAX_PARAMETER_SIZE),
                   .limits = {.memory_bytes = device_info<cl_long>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
                              .max_allocation_bytes = device_info<cl_long>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                              .compute_units = device_info<cl_int>(device, CL_DEVICE_MAX_COMPUTE_UNITS),
                              .max_gang_lanes = static_cast<int>(most_lanes_of(device)),
                              .max_shared_bytes = device_info<cl_long>(device, CL_DEVICE_LOCAL_MEM_SIZE),
                              .has_doubles = has_extension(device, "cl_khr_fp64")},
                   .kernels = maker == runtime::nvidia ? hopper_tuning
                              : is_gpu                 ? portable_gpu_tuning
                                                       : cpu_tuning,
                   .graphs = batched_passes};
        traits_.kernels.has_slow_barriers = maker == runtime::pocl; // It compiles them without optimisation.
        // A simulator claims to be of every type.
        traits_.stages_pageable = is_gpu && (type & CL_DEVICE_TYPE_CPU) == 0 &&
                                  device_info<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_FALSE;
    }

    [[nodiscard]] const device_traits& traits() const override { return traits_; }
    const std::string& limitation() override {
        return *limitation_.get([&] {
            const driver_scope scope(driver_call::compiles);
            try {
                return new std::string(compiler_.limitation([&] { return queues_.context(); }));
            } catch (const device_error& failure) {
                return new std::string(failure.what());
            }
        });
    }
    std::unique_ptr<planner> make_planner(device_state& device) override {
        return std::make_unique<jit_planner>(device);
    }
    std::unique_ptr<command_queue> make_queue() override { return queues_.make_queue(); }

    void* allocate(std::size_t bytes) override {
        cl_int status = CL_SUCCESS;
        cl_mem buffer = api().clCreateBuffer(queues_.context(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
        check(status, fmt::format("allocate {} bytes", bytes));
        return buffer;
    }

    void release(void* buffer) noexcept override {
        std::size_t bytes = 0;
        api().clGetMemObjectInfo(static_cast<cl_mem>(buffer), CL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
        queues_.release(static_cast<cl_mem>(buffer), bytes);
    }

    void* allocate_pinned(std::size_t bytes) override {
        const pinned_memory pinned = pin(queues_.context(), queues_.mapping_queue(), bytes);
        const std::scoped_lock lock(pinned_mutex_);
        pinned_.emplace(pinned.memory, pinned);
        return pinned.memory;
    }

    void release_pinned(void* memory) noexcept override {
        queues_.drain();
        const std::scoped_lock lock(pinned_mutex_);
        unpin(pinned_.extract(memory).mapped());
    }

    std::unique_ptr<program> build(const ir::kernel& kernel) override {
        const driver_scope scope(driver_call::compiles);
        const compiler::result compiled = compiler_.build(queues_.context(), kernel);
        kernel_source source{compiled.program, kernel.name, {}};
        for (const ir::parameter& taken : kernel.code.parameters)
            if (!ir::is_internal_array(taken.kind))
                source.number_bytes.push_back(taken.kind == parameter_kind::number ? ir::size_of(taken.type) : 0);
        auto built = std::make_unique<opencl_program>(std::move(source));
        built->from_cache = compiled.from_cache;
        before_drivers_exit(queues::drain_all); // PoCL compiles in the background, and crashes if it is shut down then.
        return built;
    }

private:
    device_traits traits_;
    queues queues_;
    compiler compiler_;
    lazy<const std::string*> limitation_;
    std::mutex pinned_mutex_;
    std::map<void*, pinned_memory> pinned_;
};

/// Calls one of the functions that give a count and then a list. A failure means an empty list.
template <class Handle, class Query>
std::vector<Handle> list(const Query& query) {
    cl_uint count = 0;
    if (query(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
    std::vector<Handle> handles(count);
    check(query(count, handles.data(), nullptr), "list its devices");
    return handles;
}

} // namespace

std::vector<std::unique_ptr<backend>> discover() {
    const driver_scope scope(driver_call::starts);
    std::vector<std::unique_ptr<backend>> found;
    for (cl_platform_id platform : list<cl_platform_id>(api().clGetPlatformIDs)) {
        const auto devices_of = [&](cl_uint room, cl_device_id* devices, cl_uint* count) {
            return api().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, devices, count);
        };
        for (cl_device_id device : list<cl_device_id>(devices_of))
            found.push_back(std::make_unique<opencl_backend>(device));
    }
    if (found.empty())
        throw device_error(
            "no OpenCL platform has a device; install your GPU's OpenCL driver, or pocl-opencl-icd for the CPU");
    std::stable_partition(found.begin(), found.end(),
                          [](const auto& device) { return device->traits().kind == device_kind::gpu; });
    return found;
}

} // namespace orime::detail::opencl
