// A device of any OpenCL platform.
#include "core/runtime/backend.hpp"

#include "backends/opencl/compiler.hpp"
#include "backends/opencl/queues.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>

namespace orime::detail::opencl {
namespace {

cl_mem buffer_of(const slot& place) { return static_cast<cl_mem>(place.buffer); }

cl_bool blocks(host_side kind) { return kind == host_side::overlapped ? CL_FALSE : CL_TRUE; }

struct opencl_program : program {
    cl_kernel kernel = nullptr;
    std::vector<std::size_t> number_bytes; ///< For each slot; 0 for an array.
};

class opencl_backend : public backend {
public:
    explicit opencl_backend(cl_device_id device) : queues_(device), compiler_(device) {
        const bool is_gpu = (device_info<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
        traits_ = {.description = device_text(device, CL_DEVICE_NAME),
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
    }

    [[nodiscard]] const device_traits& traits() const override { return traits_; }

    void* allocate(std::size_t bytes) override {
        cl_int status = CL_SUCCESS;
        cl_mem buffer = api().clCreateBuffer(queues_.context(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
        check(status, fmt::format("allocate {} bytes", bytes));
        return buffer;
    }

    void release(void* buffer) noexcept override { api().clReleaseMemObject(static_cast<cl_mem>(buffer)); }

    void zero(slot target, std::size_t bytes) override {
        const cl_ulong pattern = 0;
        const std::size_t width = (target.bits | bytes) % sizeof pattern == 0 ? sizeof pattern : 1;
        check(api().clEnqueueFillBuffer(queues_.queue(), buffer_of(target), &pattern, width, target.bits, bytes, 0,
                                        nullptr, nullptr),
              "clear memory");
    }

    void upload(slot target, const void* source, std::size_t bytes, host_side kind) override {
        check(api().clEnqueueWriteBuffer(queues_.queue(), buffer_of(target), blocks(kind), target.bits, bytes, source,
                                         0, nullptr, nullptr),
              "copy to the device");
        if (kind == host_side::overlapped) check(api().clFlush(queues_.queue()), "start a copy");
    }

    void download(void* target, slot source, std::size_t bytes, host_side kind) override {
        check(api().clEnqueueReadBuffer(queues_.queue(), buffer_of(source), blocks(kind), source.bits, bytes, target, 0,
                                        nullptr, nullptr),
              "copy to the host");
        if (kind == host_side::overlapped) check(api().clFlush(queues_.queue()), "start a copy");
    }

    // OpenCL has no call for it, but drivers pin the host's side of such a buffer.
    void* allocate_pinned(std::size_t bytes) override {
        cl_command_queue queue = queues_.queue();
        cl_int status = CL_SUCCESS;
        cl_mem buffer = api().clCreateBuffer(queues_.context(), CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status);
        check(status, fmt::format("pin {} bytes", bytes));
        void* memory = api().clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                                                nullptr, nullptr, &status);
        if (status != CL_SUCCESS) release(buffer);
        check(status, fmt::format("pin {} bytes", bytes));
        pinned_[memory] = {buffer, queue};
        return memory;
    }

    void release_pinned(void* memory) noexcept override {
        const auto [buffer, queue] = pinned_.extract(memory).mapped();
        queues_.drain();
        api().clEnqueueUnmapMemObject(queue, buffer, memory, 0, nullptr, nullptr);
        api().clFinish(queue);
        release(buffer);
    }

    std::unique_ptr<program> build(const ir::kernel& kernel) override {
        const compiler::result compiled = compiler_.build(queues_.context(), kernel);
        auto built = std::make_unique<opencl_program>();
        built->kernel = compiled.kernel;
        built->from_cache = compiled.from_cache;
        for (const ir::parameter& taken : kernel.code.parameters)
            if (!ir::is_own_array(taken.kind))
                built->number_bytes.push_back(taken.kind == parameter_kind::number ? ir::size_of(taken.type) : 0);
        // PoCL compiles in the background, and crashes if the process ends meanwhile. Exit handlers run in reverse,
        // so this one must come after those that the driver's compiler has just registered.
        if (!waits_at_exit_) std::atexit(wait_quietly);
        waits_at_exit_ = true;
        return built;
    }

    void submit(const launch& work) override {
        enqueue(work);
        check(api().clFlush(queues_.queue()), "start a kernel");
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
    class replay : public sequence {
    public:
        replay(opencl_backend& owner, std::vector<launch> launches) : owner_(owner), launches_(std::move(launches)) {}

        void run(std::int64_t repeats) override {
            for (std::int64_t k = 0; k < repeats && !launches_.empty(); ++k) {
                for (const launch& work : launches_) owner_.enqueue(work);
                check(api().clFlush(owner_.queues_.queue()), "start its kernels");
            }
        }

    private:
        opencl_backend& owner_;
        std::vector<launch> launches_;
    };

    static void wait_quietly() {
        try {
            orime::wait();
        } catch (const error&) { // NOLINT(bugprone-empty-catch): nobody is left to use the results.
        }
    }

    void enqueue(const launch& work) {
        const auto& built = static_cast<const opencl_program&>(*work.code);
        cl_uint position = 0;
        const auto pass = [&](std::size_t bytes, const void* value) {
            check(api().clSetKernelArg(built.kernel, position++, bytes, value), "pass an argument");
        };
        for (std::size_t k = 0; k < work.slots.size(); ++k) {
            const slot& argument = work.slots[k];
            if (built.number_bytes[k] == 0) pass(sizeof argument.buffer, &argument.buffer);
            pass(built.number_bytes[k] == 0 ? sizeof argument.bits : built.number_bytes[k], &argument.bits);
        }
        const auto lanes = static_cast<std::size_t>(built.lanes);
        const std::size_t all_lanes = static_cast<std::size_t>(work.size) * lanes;
        check(api().clEnqueueNDRangeKernel(queues_.queue(), built.kernel, 1, nullptr, &all_lanes, &lanes, 0, nullptr,
                                           nullptr),
              "launch a kernel");
    }

    queues queues_;
    compiler compiler_;
    device_traits traits_;
    std::map<void*, std::pair<cl_mem, cl_command_queue>> pinned_;
    bool waits_at_exit_ = false;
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
