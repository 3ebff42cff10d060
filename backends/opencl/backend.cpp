// A device of any OpenCL platform, with one in-order queue.
#include "core/runtime/backend.hpp"

#include "backends/opencl/compiler.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace orime::detail::opencl {
namespace {

cl_mem buffer_of(const slot& place) { return static_cast<cl_mem>(place.buffer); }

struct opencl_program : program {
    cl_kernel kernel = nullptr;
    std::size_t lanes = 0;
    std::vector<std::size_t> number_bytes; ///< For each slot; 0 for an array.
};

class opencl_backend : public backend {
public:
    explicit opencl_backend(cl_device_id device) : device_(device), compiler_(device) {
        const bool is_gpu = (device_info<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
        traits_ = {.description = device_text(device, CL_DEVICE_NAME),
                   .kind = is_gpu ? device_kind::gpu : device_kind::cpu,
                   .compute_units = static_cast<int>(device_info<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS)),
                   .most_lanes = static_cast<int>(device_info<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
                   .parameter_bytes = device_info<std::size_t>(device, CL_DEVICE_MAX_PARAMETER_SIZE)};
    }

    [[nodiscard]] const device_traits& traits() const override { return traits_; }

    void* allocate(std::size_t bytes) override {
        cl_int status = CL_SUCCESS;
        cl_mem buffer = api().clCreateBuffer(context(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
        check(status, fmt::format("allocate {} bytes", bytes));
        return buffer;
    }

    void release(void* buffer) noexcept override { api().clReleaseMemObject(static_cast<cl_mem>(buffer)); }

    void zero(slot target, std::size_t bytes) override {
        const cl_ulong pattern = 0;
        const std::size_t width = (target.bits | bytes) % sizeof pattern == 0 ? sizeof pattern : 1;
        check(api().clEnqueueFillBuffer(queue_, buffer_of(target), &pattern, width, target.bits, bytes, 0, nullptr,
                                        nullptr),
              "clear memory");
    }

    void upload(slot target, const void* source, std::size_t bytes) override {
        check(api().clEnqueueWriteBuffer(queue_, buffer_of(target), CL_TRUE, target.bits, bytes, source, 0, nullptr,
                                         nullptr),
              "copy to the device");
    }

    void download(void* target, slot source, std::size_t bytes) override {
        check(api().clEnqueueReadBuffer(queue_, buffer_of(source), CL_TRUE, source.bits, bytes, target, 0, nullptr,
                                        nullptr),
              "copy to the host");
    }

    std::unique_ptr<program> build(const ir::kernel& kernel) override {
        const compiler::result compiled = compiler_.build(context(), kernel);
        auto built = std::make_unique<opencl_program>();
        built->kernel = compiled.kernel;
        built->from_cache = compiled.from_cache;
        built->lanes = static_cast<std::size_t>(kernel.lanes);
        for (const ir::parameter& taken : kernel.code.parameters)
            if (taken.kind != parameter_kind::shared)
                built->number_bytes.push_back(taken.kind == parameter_kind::number ? ir::size_of(taken.type) : 0);
        // PoCL compiles in the background, and crashes if the process ends meanwhile. Exit handlers run in reverse,
        // so this one must come after those that the driver's compiler has just registered.
        if (!waits_at_exit_) std::atexit(wait_quietly);
        waits_at_exit_ = true;
        return built;
    }

    void submit(const launch& work) override {
        enqueue(work);
        check(api().clFlush(queue_), "start a kernel");
    }

    std::unique_ptr<sequence> prepare(std::vector<launch> launches, slot /*guard*/) override {
        return std::make_unique<replay>(*this, std::move(launches));
    }

    void wait() override {
        if (queue_ != nullptr) check(api().clFinish(queue_), "finish its kernels");
    }

private:
    class replay : public sequence {
    public:
        replay(opencl_backend& owner, std::vector<launch> launches) : owner_(owner), launches_(std::move(launches)) {}

        void run(std::int64_t repeats) override {
            for (std::int64_t k = 0; k < repeats && !launches_.empty(); ++k) {
                for (const launch& work : launches_) owner_.enqueue(work);
                check(api().clFlush(owner_.queue_), "start its kernels");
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

    /// Made on first use: a context takes time and memory that listing devices should not.
    cl_context context() {
        cl_int status = CL_SUCCESS;
        if (context_ == nullptr) context_ = api().clCreateContext(nullptr, 1, &device_, nullptr, nullptr, &status);
        check(status, "create a context");
        if (queue_ == nullptr) queue_ = api().clCreateCommandQueue(context_, device_, 0, &status);
        check(status, "create a queue");
        return context_;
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
        const std::size_t all_lanes = static_cast<std::size_t>(work.size) * built.lanes;
        check(api().clEnqueueNDRangeKernel(queue_, built.kernel, 1, nullptr, &all_lanes, &built.lanes, 0, nullptr,
                                           nullptr),
              "launch a kernel");
    }

    cl_device_id device_;
    compiler compiler_;
    device_traits traits_;
    cl_context context_ = nullptr;
    cl_command_queue queue_ = nullptr;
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
