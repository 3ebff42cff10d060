#include "backends/opencl/transit.hpp"

#include <fmt/format.h>

#include <utility>

namespace orime::detail::opencl {
namespace {

class opencl_transit_buffer : public transit_buffer {
public:
    explicit opencl_transit_buffer(void* memory) : memory_(memory) {}

    [[nodiscard]] void* memory() const override { return memory_; }

    void start_upload(void* queue, kernel_arg target, std::size_t bytes) override {
        check(api().clEnqueueWriteBuffer(queue_of(queue), buffer_of(target), CL_FALSE, target.bits, bytes, memory_, 0,
                                         nullptr, &copied_),
              "copy to the device");
        check(api().clFlush(queue_of(queue)), "start a copy");
    }

    void start_download(void* queue, kernel_arg source, std::size_t bytes) override {
        read(queue, source, bytes, CL_FALSE, &copied_);
        check(api().clFlush(queue_of(queue)), "start a copy");
    }

    void wait() override {
        if (copied_ == nullptr) return;
        const cl_int result = api().clWaitForEvents(1, &copied_);
        api().clReleaseEvent(std::exchange(copied_, nullptr));
        check(result, "finish its kernels");
    }

    void download(void* queue, kernel_arg source, std::size_t bytes) override {
        read(queue, source, bytes, CL_TRUE, nullptr);
    }

private:
    static cl_command_queue queue_of(void* queue) { return static_cast<cl_command_queue>(queue); }

    void read(void* queue, kernel_arg source, std::size_t bytes, cl_bool blocks, cl_event* copied) {
        check(api().clEnqueueReadBuffer(queue_of(queue), buffer_of(source), blocks, source.bits, bytes, memory_, 0,
                                        nullptr, copied),
              "copy to the host");
    }

    void* memory_;
    cl_event copied_ = nullptr;
};

} // namespace

pinned_memory pin(cl_context context, cl_command_queue queue, std::size_t bytes) {
    cl_int status = CL_SUCCESS;
    cl_mem buffer = api().clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status);
    check(status, fmt::format("pin {} bytes", bytes));
    void* memory = api().clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr,
                                            nullptr, &status);
    if (status != CL_SUCCESS) api().clReleaseMemObject(buffer);
    check(status, fmt::format("pin {} bytes", bytes));
    return {buffer, queue, memory};
}

void unpin(const pinned_memory& pinned) noexcept {
    api().clEnqueueUnmapMemObject(pinned.queue, pinned.buffer, pinned.memory, 0, nullptr, nullptr);
    api().clFinish(pinned.queue);
    api().clReleaseMemObject(pinned.buffer);
}

std::unique_ptr<transit_buffer> make_transit_buffer(cl_context context, cl_command_queue queue) {
    return std::make_unique<opencl_transit_buffer>(pin(context, queue, transit_buffer::capacity).memory);
}

} // namespace orime::detail::opencl
