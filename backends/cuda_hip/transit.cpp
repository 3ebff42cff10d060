#include "backends/cuda_hip/transit.hpp"

namespace orime::detail::cuda_hip {
namespace {

class pinned_buffer : public transit_buffer {
public:
    explicit pinned_buffer(gpu& device) : gpu_(device) {
        const on_gpu api(gpu_);
        api->check(api->allocate_pinned(&memory_, capacity, 0), "allocate pinned memory");
        api->check(api->create_event(&copied_, event_without_timing), "create an event");
    }

    [[nodiscard]] void* memory() const override { return memory_; }

    void start_upload(void* queue, kernel_arg target, std::size_t bytes) override {
        const on_gpu api(gpu_);
        api->check(api->upload(address_of(target), memory_, bytes, stream_of(queue)), "copy to the device");
        note_use(api, queue);
    }

    void start_download(void* queue, kernel_arg source, std::size_t bytes) override {
        const on_gpu api(gpu_);
        api->check(api->download(memory_, address_of(source), bytes, stream_of(queue)), "copy to the host");
        note_use(api, queue);
    }

    void wait() override {
        if (!in_use_) return;
        const on_gpu api(gpu_);
        api->check(api->synchronise_event(copied_), "finish its kernels");
        in_use_ = false;
    }

    void download(void* queue, kernel_arg source, std::size_t bytes) override {
        const on_gpu api(gpu_);
        api->check(api->download(memory_, address_of(source), bytes, stream_of(queue)), "copy to the host");
        api->check(api->synchronise_stream(stream_of(queue)), "finish its kernels");
    }

private:
    static stream_handle stream_of(void* queue) { return static_cast<stream_handle>(queue); }

    void note_use(const on_gpu& api, void* queue) {
        api->check(api->record_event(copied_, stream_of(queue)), "record an event");
        in_use_ = true;
    }

    gpu& gpu_;
    void* memory_ = nullptr;
    event_handle copied_ = nullptr;
    bool in_use_ = false;
};

} // namespace

std::unique_ptr<transit_buffer> make_transit_buffer(gpu& device) { return std::make_unique<pinned_buffer>(device); }

} // namespace orime::detail::cuda_hip
