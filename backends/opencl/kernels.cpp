#include "backends/opencl/kernels.hpp"

namespace orime::detail::opencl {

kernel_object::kernel_object(const kernel_source& source) : source_(&source), handle_(nullptr, api().clReleaseKernel) {
    cl_int status = CL_SUCCESS;
    handle_.reset(api().clCreateKernel(source.program, source.name.c_str(), &status));
    check(status, "find a kernel");
}

void kernel_object::set_arguments(std::span<const kernel_arg> args) {
    const auto pass = [&](cl_uint position, std::size_t bytes, const void* value) {
        check(api().clSetKernelArg(handle_.get(), position, bytes, value), "pass an argument");
    };
    cl_uint position = 0;
    for (std::size_t k = 0; k < args.size(); ++k, ++position) {
        const kernel_arg& argument = args[k];
        const bool is_array = source_->number_bytes[k] == 0;
        if (is_array) pass(position++, sizeof argument.buffer, &argument.buffer);
        if (k < numbers_.size() && numbers_[k] == argument.bits) continue;
        pass(position, is_array ? sizeof argument.bits : source_->number_bytes[k], &argument.bits);
        if (k == numbers_.size()) numbers_.emplace_back();
        numbers_[k] = argument.bits;
    }
}

void kernel_object::enqueue(cl_command_queue queue, const kernel_launch& work) const {
    const auto lanes = static_cast<std::size_t>(work.code->lanes);
    const std::size_t all_lanes = static_cast<std::size_t>(work.groups) * lanes;
    check(api().clEnqueueNDRangeKernel(queue, handle_.get(), 1, nullptr, &all_lanes, &lanes, 0, nullptr, nullptr),
          "launch a kernel");
}

} // namespace orime::detail::opencl
