// Pinned memory, and OpenCL's part in copies of pageable memory.
#pragma once

#include "backends/common/transfers.hpp"
#include "backends/opencl/api.hpp"

namespace orime::detail::opencl {

inline cl_mem buffer_of(const slot& place) { return static_cast<cl_mem>(place.buffer); }

/// OpenCL has no call for it, but drivers pin the host's side of a buffer that they allocate and map.
struct pinned_memory {
    cl_mem buffer;
    cl_command_queue queue;
    void* memory;
};

pinned_memory pin(cl_context context, cl_command_queue queue, std::size_t bytes);
void unpin(const pinned_memory& pinned) noexcept;

/// Its memory lasts as long as the process.
std::unique_ptr<transit_buffer> make_transit_buffer(cl_context context, cl_command_queue queue);

} // namespace orime::detail::opencl
