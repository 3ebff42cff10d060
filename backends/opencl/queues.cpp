#include "backends/opencl/queues.hpp"

#include "core/runtime/watch/settings.hpp"

namespace orime::detail::opencl {
namespace {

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

} // namespace

cl_context queues::context() {
    cl_int status = CL_SUCCESS;
    if (context_ == nullptr) context_ = api().clCreateContext(nullptr, 1, &device_, nullptr, nullptr, &status);
    check(status, "create a context");
    return context_;
}

cl_command_queue queues::queue() {
    if (queues_.size() <= current_) queues_.resize(current_ + 1);
    if (queues_[current_] == nullptr) {
        const cl_command_queue_properties timed = watch::settings().profile ? CL_QUEUE_PROFILING_ENABLE : 0;
        cl_int status = CL_SUCCESS;
        queues_[current_] = api().clCreateCommandQueue(context(), device_, timed, &status);
        check(status, "create a queue");
    }
    return queues_[current_];
}

std::unique_ptr<marker> queues::mark() {
    auto reached = std::make_unique<event>(queue());
    check(api().clFlush(queue()), "start its work"); // Else another queue could wait for it for ever.
    return reached;
}

void queues::follow(const marker& reached) {
    check(api().clEnqueueBarrierWithWaitList(queue(), 1, static_cast<const event&>(reached).handle(), nullptr),
          "order two queues");
}

void queues::wait() {
    if (context_ != nullptr) check(api().clFinish(queue()), "finish its kernels");
}

void queues::drain() noexcept {
    for (cl_command_queue each : queues_)
        if (each != nullptr) api().clFinish(each);
}

} // namespace orime::detail::opencl
