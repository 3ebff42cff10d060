#include "backends/cuda/queues.hpp"

#include "backends/common/driver_scope.hpp"
#include "core/runtime/watch/settings.hpp"

namespace orime::detail::cuda {
namespace {

class event : public marker {
public:
    explicit event(CUcontext context) : context_(context) {
        check(api().cuEventCreate(&handle_, watch::settings().profile ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING),
              "create an event");
    }
    event(const event&) = delete;
    event& operator=(const event&) = delete;
    ~event() override {
        const in_context scope(context_);
        api().cuEventDestroy(handle_);
    }

    [[nodiscard]] CUevent handle() const { return handle_; }

    void wait() const override {
        const in_context scope(context_);
        check(api().cuEventSynchronize(handle_), "finish its kernels");
    }

    [[nodiscard]] double seconds_since(const marker& earlier) const override {
        const in_context scope(context_);
        float milliseconds = 0;
        check(api().cuEventElapsedTime(&milliseconds, static_cast<const event&>(earlier).handle_, handle_),
              "read its clock");
        return double{milliseconds} / 1e3;
    }

private:
    CUcontext context_;
    CUevent handle_ = nullptr;
};

} // namespace

CUcontext queues::context() {
    if (context_ != nullptr) return context_;
    const driver_scope scope(driver_call::starts);
    check(api().cuDevicePrimaryCtxRetain(&context_, device_), "create a context");
    return context_;
}

CUstream queues::stream() {
    if (streams_.size() <= current_) streams_.resize(current_ + 1);
    if (streams_[current_] == nullptr) {
        const in_context scope(context());
        check(api().cuStreamCreate(&streams_[current_], CU_STREAM_NON_BLOCKING), "create a stream");
    }
    return streams_[current_];
}

std::unique_ptr<marker> queues::mark() {
    const in_context scope(context());
    auto reached = std::make_unique<event>(context_);
    check(api().cuEventRecord(reached->handle(), stream()), "record an event");
    return reached;
}

void queues::follow(const marker& reached) {
    const in_context scope(context());
    check(api().cuStreamWaitEvent(stream(), static_cast<const event&>(reached).handle(), 0), "order two streams");
}

void queues::wait() {
    if (context_ == nullptr) return;
    const in_context scope(context_);
    check(api().cuStreamSynchronize(stream()), "finish its kernels");
}

void queues::drain() noexcept {
    for (CUstream each : streams_)
        if (each != nullptr) api().cuStreamSynchronize(each);
}

} // namespace orime::detail::cuda
