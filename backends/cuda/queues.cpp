#include "backends/cuda/queues.hpp"

#include "backends/common/driver_scope.hpp"
#include "backends/cuda/transit.hpp"
#include "core/runtime/watch/settings.hpp"

#include <boost/container/small_vector.hpp>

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

// Each argument is passed as 64 bits. The driver reads only the parameter's size, and a number lies in the low bytes.
CUresult enqueue(const launch& next, CUstream stream) {
    constexpr std::size_t usual_parameters = 32;
    const auto& work = std::get<kernel_launch>(next);
    boost::container::small_vector<CUdeviceptr, usual_parameters> values;
    boost::container::small_vector<void*, usual_parameters> pointers;
    for (const kernel_arg& argument : work.arguments) values.push_back(address_of(argument));
    for (CUdeviceptr& value : values) pointers.push_back(&value);
    const auto& built = static_cast<const cuda_program&>(*work.code);
    const auto groups = static_cast<unsigned>(work.groups);
    const auto lanes = static_cast<unsigned>(built.lanes);
    if (work.is_cooperative)
        return api().cuLaunchCooperativeKernel(built.function, groups, 1, 1, lanes, 1, 1, 0, stream, pointers.data());
    return api().cuLaunchKernel(built.function, groups, 1, 1, lanes, 1, 1, 0, stream, pointers.data(), nullptr);
}

} // namespace

class cuda_queue : public command_queue {
public:
    explicit cuda_queue(queues& owner) : owner_(owner) {}

    void zero(kernel_arg target, std::size_t bytes) override {
        const in_context scope(owner_.context());
        check(api().cuMemsetD8Async(address_of(target), 0, bytes, stream()), "clear memory");
    }

    void upload(kernel_arg target, const void* source, std::size_t bytes, host_side kind) override {
        const in_context scope(owner_.context());
        if (kind == host_side::pageable) return owner_.transfers_.upload(stream(), target, source, bytes);
        check(api().cuMemcpyHtoDAsync(address_of(target), source, bytes, stream()), "copy to the device");
        if (kind == host_side::pinned) wait();
    }

    void download(void* target, kernel_arg source, std::size_t bytes, host_side kind) override {
        const in_context scope(owner_.context());
        if (kind == host_side::pageable) return owner_.transfers_.download(stream(), target, source, bytes);
        check(api().cuMemcpyDtoHAsync(target, address_of(source), bytes, stream()), "copy to the host");
        if (kind == host_side::pinned) wait();
    }

    void submit(const launch& work) override {
        const in_context scope(owner_.context());
        check(enqueue(work, stream()), "launch a kernel");
    }

    std::unique_ptr<sequence> prepare(std::vector<launch> launches, kernel_arg /*guard*/) override {
        const in_context scope(owner_.context());
        const std::scoped_lock lock(owner_.capture_mutex_);
        CUstream& capture = owner_.capture_stream_;
        if (capture == nullptr) check(api().cuStreamCreate(&capture, CU_STREAM_NON_BLOCKING), "create a stream");
        check(api().cuStreamBeginCapture(capture, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL), "begin a graph");
        CUresult result = CUDA_SUCCESS;
        for (const launch& work : launches)
            if (result == CUDA_SUCCESS) result = enqueue(work, capture);
        CUgraph graph = nullptr;
        const CUresult ended = api().cuStreamEndCapture(capture, &graph);
        const std::unique_ptr<CUgraph_st, decltype(api().cuGraphDestroy)> owner(graph, api().cuGraphDestroy);
        check(result == CUDA_SUCCESS ? ended : result, "capture a graph");
        return std::make_unique<cuda_graph>(owner_.context(), stream(), graph);
    }

    void wait() override {
        if (stream_.if_made() == nullptr) return;
        const in_context scope(owner_.context());
        check(api().cuStreamSynchronize(stream()), "finish its kernels");
    }

    std::unique_ptr<marker> mark() override {
        const in_context scope(owner_.context());
        auto reached = std::make_unique<event>(owner_.context());
        check(api().cuEventRecord(reached->handle(), stream()), "record an event");
        return reached;
    }

    void follow(const marker& reached) override {
        const in_context scope(owner_.context());
        check(api().cuStreamWaitEvent(stream(), static_cast<const event&>(reached).handle(), 0), "order two streams");
    }

    void* native() override { return stream(); }

private:
    CUstream stream() {
        return stream_.get([&] { return owner_.make_stream(); });
    }

    queues& owner_;
    lazy<CUstream> stream_;
};

queues::queues(CUdevice device) : device_(device), transfers_([this] { return make_transit_buffer(context()); }) {}

CUcontext queues::context() {
    return context_.get([&] {
        const driver_scope scope(driver_call::starts);
        CUcontext primary = nullptr;
        check(api().cuDevicePrimaryCtxRetain(&primary, device_), "create a context");
        return primary;
    });
}

std::unique_ptr<command_queue> queues::make_queue() { return std::make_unique<cuda_queue>(*this); }

CUstream queues::make_stream() {
    const in_context scope(context());
    CUstream stream = nullptr;
    check(api().cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), "create a stream");
    const std::scoped_lock lock(streams_mutex_);
    return streams_.emplace_back(stream);
}

void queues::drain() noexcept {
    std::unique_lock lock(streams_mutex_);
    for (std::size_t k = 0; k < streams_.size(); ++k) {
        CUstream stream = streams_[k];
        lock.unlock();
        api().cuStreamSynchronize(stream);
        lock.lock();
    }
}

} // namespace orime::detail::cuda
