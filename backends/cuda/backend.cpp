// An NVIDIA GPU, through the driver API.
#include "core/runtime/backend.hpp"

#include "backends/common/driver_scope.hpp"
#include "backends/common/kernel_cache.hpp"
#include "backends/cuda/api.hpp"
#include "backends/cuda/compiler.hpp"
#include "backends/cuda/queues.hpp"
#include "backends/cuda/transit.hpp"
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

struct cuda_program : program {
    CUfunction function = nullptr;
};

class cuda_graph : public sequence {
public:
    cuda_graph(CUcontext context, CUstream stream, CUgraph graph) : context_(context), stream_(stream) {
        check(api().cuGraphInstantiateWithFlags(&executable_, graph, 0), "instantiate a graph");
    }
    cuda_graph(const cuda_graph&) = delete;
    cuda_graph& operator=(const cuda_graph&) = delete;
    ~cuda_graph() override {
        const in_context scope(context_);
        api().cuGraphExecDestroy(executable_);
    }

    void run(std::int64_t repeats) override {
        const in_context scope(context_);
        for (std::int64_t k = 0; k < repeats; ++k) check(api().cuGraphLaunch(executable_, stream_), "launch a graph");
    }

private:
    CUcontext context_;
    CUstream stream_;
    CUgraphExec executable_ = nullptr;
};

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
                   .has_graphs = true,
                   .stages_pageable = true,
                   .parameter_bytes = 4096,
                   .limits = {.memory_bytes = static_cast<std::int64_t>(memory),
                              .max_allocation_bytes = static_cast<std::int64_t>(memory),
                              .compute_units = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                              .max_gang_lanes = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                              .max_shared_bytes = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                              .has_doubles = true}};
    }

    [[nodiscard]] const device_traits& traits() const override { return traits_; }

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

    void zero(slot target, std::size_t bytes) override {
        const in_context scope(context());
        check(api().cuMemsetD8Async(address_of(target), 0, bytes, queues_.stream()), "clear memory");
    }

    void upload(slot target, const void* source, std::size_t bytes, host_side kind) override {
        const in_context scope(context());
        CUstream stream = queues_.stream();
        if (kind == host_side::pageable) return transfers_.upload(stream, target, source, bytes);
        check(api().cuMemcpyHtoDAsync(address_of(target), source, bytes, stream), "copy to the device");
        if (kind == host_side::pinned) wait();
    }

    void download(void* target, slot source, std::size_t bytes, host_side kind) override {
        const in_context scope(context());
        CUstream stream = queues_.stream();
        if (kind == host_side::pageable) return transfers_.download(stream, target, source, bytes);
        check(api().cuMemcpyDtoHAsync(target, address_of(source), bytes, stream), "copy to the host");
        if (kind == host_side::pinned) wait();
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

    void submit(const launch& work) override {
        const in_context scope(context());
        check(enqueue(work, queues_.stream()), "launch a kernel");
    }

    std::unique_ptr<sequence> prepare(std::vector<launch> launches, slot /*guard*/) override {
        const in_context scope(context());
        CUstream stream = queues_.stream();
        check(api().cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL), "begin a graph");
        CUresult result = CUDA_SUCCESS;
        for (const launch& work : launches)
            if (result == CUDA_SUCCESS) result = enqueue(work, stream);
        CUgraph graph = nullptr;
        const CUresult ended = api().cuStreamEndCapture(stream, &graph);
        const std::unique_ptr<CUgraph_st, decltype(api().cuGraphDestroy)> owner(graph, api().cuGraphDestroy);
        check(result == CUDA_SUCCESS ? ended : result, "capture a graph");
        return std::make_unique<cuda_graph>(context(), stream, graph);
    }

    void select_queue(std::size_t number) noexcept override { queues_.select(number); }
    void* native_queue() override { return queues_.stream(); }
    std::unique_ptr<marker> mark() override { return queues_.mark(); }
    void follow(const marker& reached) override { queues_.follow(reached); }
    void wait() override { queues_.wait(); }

private:
    CUcontext context() { return queues_.context(); }

    // The driver reads as many bytes as each parameter has, and a number lies in the low ones.
    CUresult enqueue(const launch& work, CUstream stream) {
        values_.clear();
        pointers_.clear();
        for (const slot& argument : work.slots) values_.push_back(address_of(argument));
        for (CUdeviceptr& value : values_) pointers_.push_back(&value);
        const auto& built = static_cast<const cuda_program&>(*work.code);
        const auto groups = static_cast<unsigned>(work.size);
        const auto lanes = static_cast<unsigned>(built.lanes);
        if (built.cooperative)
            return api().cuLaunchCooperativeKernel(built.function, groups, 1, 1, lanes, 1, 1, 0, stream,
                                                   pointers_.data());
        return api().cuLaunchKernel(built.function, groups, 1, 1, lanes, 1, 1, 0, stream, pointers_.data(), nullptr);
    }

    queues queues_;
    compiler compiler_;
    kernel_cache cache_ = kernel_cache::from_environment();
    device_traits traits_;
    transfers transfers_{[this](void* /*queue*/) { return make_transit_buffer(context()); }};
    std::vector<CUdeviceptr> values_;
    std::vector<void*> pointers_;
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
