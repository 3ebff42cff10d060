// A device of any OpenCL platform.
#include "core/runtime/backend.hpp"

#include "backends/common/driver_scope.hpp"
#include "backends/opencl/compiler.hpp"
#include "backends/opencl/kernels.hpp"
#include "backends/opencl/queues.hpp"
#include "backends/opencl/transit.hpp"
#include "core/runtime/device_state.hpp"
#include "core/runtime/lock.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace orime::detail::opencl {
namespace {

cl_bool blocks(host_side kind) { return kind == host_side::overlapped ? CL_FALSE : CL_TRUE; }

struct opencl_program : program {
    explicit opencl_program(kernel_source built) : source(std::move(built)) {}

    kernel_source source;
    kernel_object for_submit{source};
};

opencl_program& program_of(const launch& work) { return static_cast<opencl_program&>(*work.code); }

class opencl_backend : public backend {
public:
    explicit opencl_backend(cl_device_id device) : queues_(device), compiler_(device) {
        const auto type = device_info<cl_device_type>(device, CL_DEVICE_TYPE);
        const bool is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
        traits_ = {.description = device_text(device, CL_DEVICE_NAME),
                   .limitation = compiler_.limitation(),
                   .kind = is_gpu ? device_kind::gpu : device_kind::cpu,
                   .has_device_fence = compiler_.has_device_fence(),
                   .has_addresses = false,
                   .parameter_bytes = device_info<std::size_t>(device, CL_DEVICE_MAX_PARAMETER_SIZE),
                   .limits = {.memory_bytes = device_info<cl_long>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
                              .max_allocation_bytes = device_info<cl_long>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                              .compute_units = device_info<cl_int>(device, CL_DEVICE_MAX_COMPUTE_UNITS),
                              .max_gang_lanes =
                                  static_cast<int>(device_info<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
                              .max_shared_bytes = device_info<cl_long>(device, CL_DEVICE_LOCAL_MEM_SIZE),
                              .has_doubles = has_extension(device, "cl_khr_fp64")}};
        // A simulator claims to be of every type.
        traits_.stages_pageable = is_gpu && (type & CL_DEVICE_TYPE_CPU) == 0 &&
                                  device_info<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_FALSE;
    }

    [[nodiscard]] const device_traits& traits() const override { return traits_; }

    void* allocate(std::size_t bytes) override {
        cl_int status = CL_SUCCESS;
        cl_mem buffer = api().clCreateBuffer(queues_.context(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
        check(status, fmt::format("allocate {} bytes", bytes));
        return buffer;
    }

    void release(void* buffer) noexcept override {
        std::size_t bytes = 0;
        api().clGetMemObjectInfo(static_cast<cl_mem>(buffer), CL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
        api().clReleaseMemObject(static_cast<cl_mem>(buffer));
        queues_.note_release(bytes);
        ++releases_;
    }

    void zero(slot target, std::size_t bytes) override {
        const cl_ulong pattern = 0;
        const std::size_t width = (target.bits | bytes) % sizeof pattern == 0 ? sizeof pattern : 1;
        check(api().clEnqueueFillBuffer(queues_.queue_with_room(), buffer_of(target), &pattern, width, target.bits,
                                        bytes, 0, nullptr, nullptr),
              "clear memory");
    }

    void upload(slot target, const void* source, std::size_t bytes, host_side kind) override {
        if (is_staged(kind)) return transfers_.upload(queues_.queue(), target, source, bytes);
        check(api().clEnqueueWriteBuffer(queues_.queue_with_room(), buffer_of(target), blocks(kind), target.bits, bytes,
                                         source, 0, nullptr, nullptr),
              "copy to the device");
        if (kind == host_side::overlapped) check(api().clFlush(queues_.queue()), "start a copy");
    }

    void download(void* target, slot source, std::size_t bytes, host_side kind) override {
        if (is_staged(kind)) return transfers_.download(queues_.queue(), target, source, bytes);
        check(api().clEnqueueReadBuffer(queues_.queue_with_room(), buffer_of(source), blocks(kind), source.bits, bytes,
                                        target, 0, nullptr, nullptr),
              "copy to the host");
        if (kind == host_side::overlapped) check(api().clFlush(queues_.queue()), "start a copy");
    }

    void* allocate_pinned(std::size_t bytes) override {
        const pinned_memory pinned = pin(queues_.context(), queues_.queue(), bytes);
        pinned_.emplace(pinned.memory, pinned);
        return pinned.memory;
    }

    void release_pinned(void* memory) noexcept override {
        queues_.drain();
        unpin(pinned_.extract(memory).mapped());
    }

    std::unique_ptr<program> build(const ir::kernel& kernel) override {
        const driver_scope scope(driver_call::compiles);
        const compiler::result compiled = compiler_.build(queues_.context(), kernel);
        kernel_source source{compiled.program, kernel.name, {}};
        for (const ir::parameter& taken : kernel.code.parameters)
            if (!ir::is_own_array(taken.kind))
                source.number_bytes.push_back(taken.kind == parameter_kind::number ? ir::size_of(taken.type) : 0);
        auto built = std::make_unique<opencl_program>(std::move(source));
        built->from_cache = compiled.from_cache;
        before_drivers_exit(finish_all_queues); // PoCL compiles in the background, and crashes if it is shut down then.
        return built;
    }

    void submit(const launch& work) override {
        kernel_object& kernel = program_of(work).for_submit;
        kernel.set_arguments(work.slots);
        cl_command_queue queue = queues_.queue_with_room();
        kernel.enqueue(queue, work);
        check(api().clFlush(queue), "start a kernel");
    }

    std::unique_ptr<sequence> prepare(std::vector<launch> launches, slot /*guard*/) override {
        return std::make_unique<replay>(*this, std::move(launches));
    }

    void select_queue(std::size_t number) noexcept override { queues_.select(number); }
    void* native_queue() override { return queues_.queue(); }
    std::unique_ptr<marker> mark() override { return queues_.mark(); }
    void follow(const marker& reached) override { queues_.follow(reached); }
    void wait() override { queues_.wait(); }

private:
    /// Each launch has a kernel object of its own, so that running it passes no arguments.
    class replay : public sequence {
    public:
        replay(opencl_backend& owner, std::vector<launch> launches) : owner_(owner), launches_(std::move(launches)) {
            for (const launch& work : launches_) kernels_.emplace_back(program_of(work).source);
            set_arguments();
        }

        void run(std::int64_t repeats) override {
            // A sequence is found again by its buffers' handles, which may since have passed to new buffers.
            if (releases_seen_ != owner_.releases_) set_arguments();
            cl_command_queue queue = owner_.queues_.queue();
            for (std::int64_t pass = 0; pass < repeats && !launches_.empty(); ++pass) {
                for (std::size_t k = 0; k < launches_.size(); ++k)
                    kernels_[k].enqueue(owner_.queues_.queue_with_room(), launches_[k]);
                check(api().clFlush(queue), "start its kernels");
            }
        }

    private:
        void set_arguments() {
            for (std::size_t k = 0; k < launches_.size(); ++k) kernels_[k].set_arguments(launches_[k].slots);
            releases_seen_ = owner_.releases_;
        }

        opencl_backend& owner_;
        std::vector<launch> launches_;
        std::vector<kernel_object> kernels_;
        std::uint64_t releases_seen_ = 0;
    };

    static void finish_all_queues() noexcept {
        const auto lock = lock_runtime();
        for (device_state* device : known_devices())
            if (auto* own = device->usable() ? dynamic_cast<opencl_backend*>(&device->driver()) : nullptr)
                own->queues_.drain();
    }

    [[nodiscard]] bool is_staged(host_side kind) const {
        return traits_.stages_pageable && kind == host_side::pageable;
    }

    queues queues_;
    compiler compiler_;
    device_traits traits_;
    transfers transfers_{
        [this](void* queue) { return make_transit_buffer(queues_.context(), static_cast<cl_command_queue>(queue)); }};
    std::map<void*, pinned_memory> pinned_;
    std::uint64_t releases_ = 0;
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
