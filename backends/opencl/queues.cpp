#include "backends/opencl/queues.hpp"

#include "backends/common/driver_scope.hpp"
#include "core/runtime/watch/settings.hpp"

#include <utility>

namespace orime::detail::opencl {
namespace {

// A batch is milliseconds of work at the least, beside which its one marker costs nothing.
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
    check(api().clFlush(queue), "start its work"); // Else another queue could wait for it for ever.
    return reached;
}

} // namespace

cl_context queues::context() {
    if (context_ != nullptr) return context_;
    const driver_scope scope(driver_call::starts);
    cl_int status = CL_SUCCESS;
    context_ = api().clCreateContext(nullptr, 1, &device_, nullptr, nullptr, &status);
    check(status, "create a context");
    return context_;
}

cl_command_queue queues::queue() {
    if (queues_.size() <= current_) queues_.resize(current_ + 1);
    batched_queue& own = queues_[current_];
    if (own.handle == nullptr) {
        const cl_command_queue_properties timed = watch::settings().profile ? CL_QUEUE_PROFILING_ENABLE : 0;
        const driver_scope scope(driver_call::starts);
        cl_int status = CL_SUCCESS;
        own.handle = api().clCreateCommandQueue(context(), device_, timed, &status);
        check(status, "create a queue");
        own.room = batch_commands;
    }
    return own.handle;
}

void queues::make_room() {
    queue();
    if (queues_[current_].room == 0) begin_batch(queues_[current_]);
}

void queues::begin_batch(batched_queue& target) {
    const std::unique_ptr<marker> earlier = std::exchange(target.end_of_last_batch, mark_and_flush(target.handle));
    target.room = batch_commands;
    if (earlier) earlier->wait();
}

void queues::note_release(std::size_t bytes) noexcept {
    if (released_bytes_ += bytes; released_bytes_ < batch_released_bytes) return;
    released_bytes_ = 0;
    try {
        for (batched_queue& each : queues_)
            if (each.handle != nullptr) begin_batch(each);
    } catch (const std::exception&) {
        drain(); // The next wait reports a failure of the device.
    }
}

std::unique_ptr<marker> queues::mark() { return mark_and_flush(queue_with_room()); }

void queues::follow(const marker& reached) {
    check(
        api().clEnqueueBarrierWithWaitList(queue_with_room(), 1, static_cast<const event&>(reached).handle(), nullptr),
        "order two queues");
}

void queues::wait() {
    if (context_ != nullptr) check(api().clFinish(queue()), "finish its kernels");
}

void queues::drain() noexcept {
    for (const batched_queue& each : queues_)
        if (each.handle != nullptr) api().clFinish(each.handle);
}

} // namespace orime::detail::opencl
