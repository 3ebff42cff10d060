// Implements the pinned staging buffers through which CUDA copies pageable memory.
#pragma once

#include "backends/common/transfers.hpp"
#include "backends/cuda/api.hpp"

namespace orime::detail::cuda {

inline CUdeviceptr address_of(const kernel_arg& place) {
    return reinterpret_cast<CUdeviceptr>(place.buffer) + place.bits;
}

/// The buffer's memory is never freed.
std::unique_ptr<transit_buffer> make_transit_buffer(CUcontext context);

} // namespace orime::detail::cuda
