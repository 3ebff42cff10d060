#include "backends/opencl/queues.hpp"

#include "backends/common/driver_scope.hpp"
#include "backends/opencl/kernels.hpp"
#include "backends/opencl/transit.hpp"
#include "core/runtime/process/reservation.hpp"
#include "core/runtime/watch/settings.hpp"

#include <utility>

namespace orime::detail::opencl {
namespace {

// A batch is at least milliseconds of work, so the cost of its one marker is negligible.
constexpr int batch_commands = 1024;
constexpr std::size_t batch_released_bytes = std::size_t{64} << 20;

class event : public marker {
public:
    explicit event(cl_command_queue queue) {
        check(api().clEnqueueMarkerWithWaitList(queue, 0, nullptr, &handle_), "mark a queue");
    }
    event(const event&) = delete;
    event& operator=(const event&) = delete;
    ~event() override { api().clReleaseEvent(handle_); }

    [[nodiscard]] const cl_event* handle() const { return &handle_; }

    void wait() const override { check(api().clWaitForEvents(1, &handle_), "finish its kernels"); }

    [[nodiscard]] double seconds_since(const marker& earlier) const override {
        return static_cast<double>(
                   static_cast<cl_long>(nanoseconds() - static_cast<const event&>(earlier).nanoseconds())) /
               1e9;
    }

private:
    [[nodiscard]] cl_ulong nanoseconds() const {
        cl_ulong time = 0;
        check(api().clGetEventProfilingInfo(handle_, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr),
              "read its clock");
        return time;
    }

    cl_event handle_ = nullptr;
};

std::unique_ptr<marker> mark_and_flush(cl_command_queue queue) {
    auto reached = std::make_unique<event>(queue);
    check(api().clFlush(queue), "start its work"); // Otherwise another queue could wait for the marker for ever.
    return reached;
}

cl_bool blocks(host_side kind) { return kind == host_side::overlapped ? CL_FALSE : CL_TRUE; }

opencl_program& program_of(const kernel_launch& work) { return static_cast<opencl_program&>(*work.code); }

/// Guards the list of devices that have a context, each with the fork generation that made it.
constinit std::mutex started_mutex;
std::vector<std::pair<queues*, int>>& started_devices() {
    static auto& all = *new std::vector<std::pair<queues*, int>>; // It is used at exit.
    return all;
}

} // namespace

class opencl_queue : public command_queue {
public:
    explicit opencl_queue(queues& owner) : owner_(owner) {}

    void zero(kernel_arg target, std::size_t bytes) override {
        const cl_ulong pattern = 0;
        const std::size_t width = (target.bits | bytes) % sizeof pattern == 0 ? sizeof pattern : 1;
        check(api().clEnqueueFillBuffer(handle_with_room(), buffer_of(target), &pattern, width, target.bits, bytes, 0,
                                        nullptr, nullptr),
              "clear memory");
    }

    void upload(kernel_arg target, const void* source, std::size_t bytes, host_side kind) override {
        if (is_staged(kind)) return owner_.transfers_.upload(handle(), target, source, bytes);
        check(api().clEnqueueWriteBuffer(handle_with_room(), buffer_of(target), blocks(kind), target.bits, bytes,
                                         source, 0, nullptr, nullptr),
              "copy to the device");
        if (kind == host_side::overlapped) check(api().clFlush(handle()), "start a copy");
    }

    void download(void* target, kernel_arg source, std::size_t bytes, host_side kind) override {
        if (is_staged(kind)) return owner_.transfers_.download(handle(), target, source, bytes);
        check(api().clEnqueueReadBuffer(handle_with_room(), buffer_of(source), blocks(kind), source.bits, bytes, target,
                                        0, nullptr, nullptr),
              "copy to the host");
        if (kind == host_side::overlapped) check(api().clFlush(handle()), "start a copy");
    }

    void submit(const launch& next) override {
        const auto& work = std::get<kernel_launch>(next);
        cl_command_queue queue = handle_with_room();
        std::unique_lock lock(program_of(work).submit_mutex);
        program_of(work).for_submit.set_arguments(work.arguments);
        program_of(work).for_submit.enqueue(queue, work);
        lock.unlock();
        check(api().clFlush(queue), "start a kernel");
    }

    std::unique_ptr<sequence> prepare(std::vector<launch> launches, kernel_arg /*guard*/) override {
        return std::make_unique<replay>(*this, std::move(launches));
    }

    void wait() override {
        if (cl_command_queue queue = handle_.if_made()) check(api().clFinish(queue), "finish its kernels");
    }

    std::unique_ptr<marker> mark() override {
        --room_;
        return mark_and_flush(handle());
    }

    void follow(const marker& reached) override {
        --room_;
        check(api().clEnqueueBarrierWithWaitList(handle(), 1, static_cast<const event&>(reached).handle(), nullptr),
              "order two queues");
    }

    void* native() override { return handle(); }

    void drain() noexcept {
        if (cl_command_queue queue = handle_.if_made()) api().clFinish(queue);
    }

    /// A driver accepts any number of commands, and holds memory for each. So they are counted off in batches, and
    /// before a third batch begins the host waits for the first. The device still has the second to work on.
    void begin_batch() {
        if (handle_.if_made() == nullptr) return;
        std::unique_lock lock(batch_mutex_);
        const std::unique_ptr<marker> earlier = std::exchange(end_of_last_batch_, mark_and_flush(handle()));
        room_ = batch_commands;
        lock.unlock();
        if (earlier) earlier->wait();
    }

private:
    /// Each launch has a kernel object of its own, so that running it passes no arguments.
    class replay : public sequence {
    public:
        replay(opencl_queue& queue, std::vector<launch> launches) : queue_(queue) {
            for (launch& next : launches)
                kernels_.emplace_back(
                    program_of(launches_.emplace_back(std::get<kernel_launch>(std::move(next)))).source);
            set_arguments();
        }

        void run(std::int64_t repeats) override {
            // A sequence is found again by its buffers' handles, which may since have passed to new buffers.
            if (releases_seen_ != queue_.owner_.releases_) set_arguments();
            for (std::int64_t pass = 0; pass < repeats && !launches_.empty(); ++pass) {
                for (std::size_t k = 0; k < launches_.size(); ++k)
                    kernels_[k].enqueue(queue_.handle_with_room(), launches_[k]);
                check(api().clFlush(queue_.handle()), "start its kernels");
            }
        }

    private:
        void set_arguments() {
            releases_seen_ = queue_.owner_.releases_;
            for (std::size_t k = 0; k < launches_.size(); ++k) kernels_[k].set_arguments(launches_[k].arguments);
        }

        opencl_queue& queue_;
        std::vector<kernel_launch> launches_;
        std::vector<kernel_object> kernels_;
        std::uint64_t releases_seen_ = 0;
    };

    cl_command_queue handle() {
        return handle_.get([&] { return owner_.make_handle(); });
    }

    /// Returns the queue for a command that the caller will not wait for. It may first wait for much older commands.
    cl_command_queue handle_with_room() {
        if (--room_ < 0) begin_batch();
        return handle();
    }

    [[nodiscard]] bool is_staged(host_side kind) const {
        return owner_.traits_.stages_pageable && kind == host_side::pageable;
    }

    queues& owner_;
    lazy<cl_command_queue> handle_;
    std::atomic<int> room_ = batch_commands; ///< The current batch takes this many more commands.
    std::mutex batch_mutex_;
    std::unique_ptr<marker> end_of_last_batch_;
};

queues::queues(cl_device_id device, const device_traits& traits)
    : device_(device), traits_(traits), transfers_([this] { return make_transit_buffer(context(), mapping_queue()); }) {
}

cl_context queues::context() {
    return context_.get([&] {
        const driver_scope scope(driver_call::starts);
        cl_int status = CL_SUCCESS;
        cl_context made = api().clCreateContext(nullptr, 1, &device_, nullptr, nullptr, &status);
        check(status, "create a context");
        const std::scoped_lock lock(started_mutex);
        started_devices().emplace_back(this, fork_generation());
        return made;
    });
}

cl_command_queue queues::make_handle() {
    const cl_command_queue_properties timed = watch::settings().profile ? CL_QUEUE_PROFILING_ENABLE : 0;
    const driver_scope scope(driver_call::starts);
    cl_int status = CL_SUCCESS;
    cl_command_queue made = api().clCreateCommandQueue(context(), device_, timed, &status);
    check(status, "create a queue");
    return made;
}

cl_command_queue queues::mapping_queue() {
    return mapping_queue_.get([&] { return make_handle(); });
}

std::unique_ptr<command_queue> queues::make_queue() {
    auto made = std::make_unique<opencl_queue>(*this);
    const std::scoped_lock lock(queues_mutex_);
    queues_.push_back(made.get());
    return made;
}

std::vector<opencl_queue*> queues::all() {
    const std::scoped_lock lock(queues_mutex_);
    return queues_;
}

void queues::release(cl_mem buffer, std::size_t bytes) noexcept {
    ++releases_; // This comes first, because another thread may be given the same handle at once.
    api().clReleaseMemObject(buffer);
    if (released_bytes_.fetch_add(bytes) + bytes < batch_released_bytes) return;
    released_bytes_ = 0;
    try {
        for (opencl_queue* each : all()) each->begin_batch();
    } catch (const std::exception&) {
        drain(); // The next wait reports a failure of the device.
    }
}

void queues::drain() noexcept {
    for (opencl_queue* each : all()) each->drain();
}

void queues::drain_all() noexcept {
    const std::scoped_lock lock(started_mutex);
    for (const auto& [device, generation] : started_devices())
        if (generation == fork_generation()) device->drain();
}

} // namespace orime::detail::opencl
