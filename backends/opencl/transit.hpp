// Implements pinned memory, and the staging buffers through which OpenCL copies pageable memory.
#pragma once

#include "backends/common/transfers.hpp"
#include "backends/opencl/api.hpp"

namespace orime::detail::opencl {

inline cl_mem buffer_of(const kernel_arg& place) { return static_cast<cl_mem>(place.buffer); }

/// OpenCL has no call that pins memory, but drivers pin the host's side of a buffer that they allocate and map.
struct pinned_memory {
    cl_mem buffer;
    cl_command_queue queue;
    void* memory;
};

pinned_memory pin(cl_context context, cl_command_queue queue, std::size_t bytes);
void unpin(const pinned_memory& pinned) noexcept;

/// The buffer's memory is never freed.
std::unique_ptr<transit_buffer> make_transit_buffer(cl_context context, cl_command_queue queue);

} // namespace orime::detail::opencl
