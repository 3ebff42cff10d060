#include "backends/cuda/transit.hpp"

namespace orime::detail::cuda {
namespace {

class cuda_transit_buffer : public transit_buffer {
public:
    explicit cuda_transit_buffer(CUcontext context) : context_(context) {
        const in_context scope(context_);
        check(api().cuMemHostAlloc(&memory_, capacity, 0), "allocate pinned memory");
        check(api().cuEventCreate(&copied_, CU_EVENT_DISABLE_TIMING), "create an event");
    }

    [[nodiscard]] void* memory() const override { return memory_; }

    void start_upload(void* queue, kernel_arg target, std::size_t bytes) override {
        const in_context scope(context_);
        check(api().cuMemcpyHtoDAsync(address_of(target), memory_, bytes, stream_of(queue)), "copy to the device");
        note_use(queue);
    }

    void start_download(void* queue, kernel_arg source, std::size_t bytes) override {
        const in_context scope(context_);
        check(api().cuMemcpyDtoHAsync(memory_, address_of(source), bytes, stream_of(queue)), "copy to the host");
        note_use(queue);
    }

    void wait() override {
        if (!in_use_) return;
        const in_context scope(context_);
        check(api().cuEventSynchronize(copied_), "finish its kernels");
        in_use_ = false;
    }

    void download(void* queue, kernel_arg source, std::size_t bytes) override {
        const in_context scope(context_);
        check(api().cuMemcpyDtoHAsync(memory_, address_of(source), bytes, stream_of(queue)), "copy to the host");
        check(api().cuStreamSynchronize(stream_of(queue)), "finish its kernels");
    }

private:
    static CUstream stream_of(void* queue) { return static_cast<CUstream>(queue); }

    void note_use(void* queue) {
        check(api().cuEventRecord(copied_, stream_of(queue)), "record an event");
        in_use_ = true;
    }

    CUcontext context_;
    void* memory_ = nullptr;
    CUevent copied_ = nullptr;
    bool in_use_ = false;
};

} // namespace

std::unique_ptr<transit_buffer> make_transit_buffer(CUcontext context) {
    return std::make_unique<cuda_transit_buffer>(context);
}

} // namespace orime::detail::cuda
