#include "backends/cuda_hip/queues.hpp"

#include "backends/common/driver_scope.hpp"
#include "backends/cuda_hip/transit.hpp"
#include "core/runtime/watch/settings.hpp"

#include <boost/container/small_vector.hpp>

namespace orime::detail::cuda_hip {
namespace {

class event : public marker {
public:
    explicit event(gpu& device) : gpu_(device) {
        const on_gpu api(gpu_);
        api->check(api->create_event(&handle_, watch::settings().profile ? 0 : event_without_timing),
                   "create an event");
    }
    event(const event&) = delete;
    event& operator=(const event&) = delete;
    ~event() override {
        const on_gpu api(gpu_);
        api->succeeded(api->destroy_event(handle_));
    }

    [[nodiscard]] event_handle handle() const { return handle_; }

    void wait() const override {
        const on_gpu api(gpu_);
        api->check(api->synchronise_event(handle_), "finish its kernels");
    }

    [[nodiscard]] double seconds_since(const marker& earlier) const override {
        const on_gpu api(gpu_);
        float milliseconds = 0;
        api->check(api->get_elapsed_time(&milliseconds, static_cast<const event&>(earlier).handle_, handle_),
                   "read its clock");
        return double{milliseconds} / 1e3;
    }

private:
    gpu& gpu_;
    event_handle handle_ = nullptr;
};

class executable_graph : public sequence {
public:
    executable_graph(gpu& device, stream_handle stream, graph_handle graph) : gpu_(device), stream_(stream) {
        const on_gpu api(gpu_);
        api->check(api->instantiate_graph(&executable_, graph, 0), "instantiate a graph");
    }
    executable_graph(const executable_graph&) = delete;
    executable_graph& operator=(const executable_graph&) = delete;
    ~executable_graph() override {
        const on_gpu api(gpu_);
        // ROCm 6.0 frees a graph at once, even if it is running.
        if (api->maker == vendor::amd) api->succeeded(api->synchronise_stream(stream_));
        api->succeeded(api->destroy_executable(executable_));
    }

    void run(std::int64_t repeats) override {
        const on_gpu api(gpu_);
        for (std::int64_t k = 0; k < repeats; ++k)
            api->check(api->launch_graph(executable_, stream_), "launch a graph");
    }

private:
    gpu& gpu_;
    stream_handle stream_;
    executable_handle executable_ = nullptr;
};

/// Holds a launch in the form that the driver takes. Each argument is passed as 64 bits: the driver reads only the
/// parameter's size, and a number lies in the low bytes.
class driver_launch {
public:
    explicit driver_launch(const launch& next)
        : work_(std::get<kernel_launch>(next)), function_(static_cast<const loaded_kernel&>(*work_.code).function),
          groups_(static_cast<unsigned>(work_.groups)), lanes_(static_cast<unsigned>(work_.code->lanes)) {
        for (const kernel_arg& argument : work_.arguments) values_.push_back(address_of(argument));
        for (device_address& value : values_) pointers_.push_back(&value);
    }

    status enqueue(const on_gpu& api, stream_handle stream) {
        if (work_.is_cooperative)
            return api->launch_cooperative(function_, groups_, 1, 1, lanes_, 1, 1, 0, stream, pointers_.data());
        return api->launch(function_, groups_, 1, 1, lanes_, 1, 1, 0, stream, pointers_.data(), nullptr);
    }

    /// Adds a node that follows `earlier`, unless that is null, and returns it.
    node_handle add_to(const on_gpu& api, graph_handle graph, node_handle earlier) {
        const cuda_kernel_node for_cuda{
            .function = function_, .groups = {groups_, 1, 1}, .lanes = {lanes_, 1, 1}, .parameters = pointers_.data()};
        const hip_kernel_node for_hip{
            .lanes = {lanes_, 1, 1}, .function = function_, .groups = {groups_, 1, 1}, .parameters = pointers_.data()};
        const void* described = api->maker == vendor::nvidia ? static_cast<const void*>(&for_cuda) : &for_hip;
        node_handle added = nullptr;
        const bool is_first = earlier == nullptr;
        api->check(api->add_kernel_node(&added, graph, is_first ? nullptr : &earlier, is_first ? 0 : 1, described),
                   "build a graph");
        return added;
    }

private:
    static constexpr std::size_t usual_parameters = 32;

    const kernel_launch& work_;
    function_handle function_;
    unsigned groups_;
    unsigned lanes_;
    boost::container::small_vector<device_address, usual_parameters> values_;
    boost::container::small_vector<void*, usual_parameters> pointers_;
};

} // namespace

class stream_queue : public command_queue {
public:
    explicit stream_queue(queues& owner) : owner_(owner) {}

    void zero(kernel_arg target, std::size_t bytes) override {
        const on_gpu api(owner_.gpu_);
        api->check(api->fill(address_of(target), 0, bytes, stream()), "clear memory");
    }

    void upload(kernel_arg target, const void* source, std::size_t bytes, host_side kind) override {
        const on_gpu api(owner_.gpu_);
        if (kind == host_side::pageable) return owner_.transfers_.upload(stream(), target, source, bytes);
        api->check(api->upload(address_of(target), source, bytes, stream()), "copy to the device");
        if (kind == host_side::pinned) wait();
    }

    void download(void* target, kernel_arg source, std::size_t bytes, host_side kind) override {
        const on_gpu api(owner_.gpu_);
        if (kind == host_side::pageable) return owner_.transfers_.download(stream(), target, source, bytes);
        api->check(api->download(target, address_of(source), bytes, stream()), "copy to the host");
        if (kind == host_side::pinned) wait();
    }

    void submit(const launch& work) override {
        const on_gpu api(owner_.gpu_);
        api->check(driver_launch(work).enqueue(api, stream()), "launch a kernel");
    }

    std::unique_ptr<sequence> prepare(std::vector<launch> launches, kernel_arg /*guard*/) override {
        const on_gpu api(owner_.gpu_);
        // The graph is not captured, because in HIP that would make another thread's hipMemcpy fail.
        graph_handle graph = nullptr;
        api->check(api->create_graph(&graph, 0), "build a graph");
        const std::unique_ptr<opaque_graph, decltype(api->destroy_graph)> owner(graph, api->destroy_graph);
        node_handle last = nullptr;
        for (const launch& work : launches) last = driver_launch(work).add_to(api, graph, last);
        return std::make_unique<executable_graph>(owner_.gpu_, stream(), graph);
    }

    void wait() override {
        if (stream_.if_made() == nullptr) return;
        const on_gpu api(owner_.gpu_);
        api->check(api->synchronise_stream(stream()), "finish its kernels");
    }

    std::unique_ptr<marker> mark() override {
        const on_gpu api(owner_.gpu_);
        auto reached = std::make_unique<event>(owner_.gpu_);
        api->check(api->record_event(reached->handle(), stream()), "record an event");
        return reached;
    }

    void follow(const marker& reached) override {
        const on_gpu api(owner_.gpu_);
        api->check(api->make_stream_wait(stream(), static_cast<const event&>(reached).handle(), 0),
                   "order two streams");
    }

    void* native() override { return stream(); }

private:
    stream_handle stream() {
        return stream_.get([&] { return owner_.make_stream(); });
    }

    queues& owner_;
    lazy<stream_handle> stream_;
};

queues::queues(gpu& device) : gpu_(device), transfers_([this] { return make_transit_buffer(gpu_); }) {}

std::unique_ptr<command_queue> queues::make_queue() { return std::make_unique<stream_queue>(*this); }

stream_handle queues::make_stream() {
    const on_gpu api(gpu_);
    const driver_scope scope(driver_call::starts); // HIP starts threads with a GPU's first stream.
    stream_handle stream = nullptr;
    api->check(api->create_stream(&stream, stream_non_blocking), "create a stream");
    const std::scoped_lock lock(streams_mutex_);
    return streams_.emplace_back(stream);
}

void queues::drain() noexcept {
    std::unique_lock lock(streams_mutex_);
    for (std::size_t k = 0; k < streams_.size(); ++k) {
        stream_handle stream = streams_[k];
        lock.unlock();
        gpu_.calls.succeeded(gpu_.calls.synchronise_stream(stream));
        lock.lock();
    }
}

} // namespace orime::detail::cuda_hip
