// Wraps OpenCL's kernel objects, which hold their arguments from one launch to the next.
#pragma once

#include "backends/opencl/api.hpp"
#include "core/runtime/device/backend.hpp"

#include <mutex>

namespace orime::detail::opencl {

/// Names a built kernel, from which any number of objects can be made. It is never released.
struct kernel_source {
    cl_program program = nullptr;
    std::string name;
    std::vector<std::size_t> number_bytes; ///< It holds each argument's size, or 0 for an array.
};

class kernel_object {
public:
    /// `source` must outlive it.
    explicit kernel_object(const kernel_source& source);

    /// Passes the numbers that have changed, and all buffers: a new buffer may have the handle of a released one.
    void set_arguments(std::span<const kernel_arg> args);
    void enqueue(cl_command_queue queue, const kernel_launch& work) const;

private:
    const kernel_source* source_;
    std::unique_ptr<_cl_kernel, decltype(loader_api::clReleaseKernel)> handle_;
    std::vector<std::uint64_t> numbers_; ///< These are the values or offsets that were passed last.
};

struct opencl_program : program {
    explicit opencl_program(kernel_source built) : source(std::move(built)) {}

    kernel_source source;
    std::mutex submit_mutex; ///< One thread at a time may set a kernel object's arguments and enqueue it.
    kernel_object for_submit{source};
};

} // namespace orime::detail::opencl
