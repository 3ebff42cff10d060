// Implements the pinned staging buffers through which CUDA and HIP copy pageable memory.
#pragma once

#include "backends/common/transfers.hpp"
#include "backends/cuda_hip/gpu.hpp"

namespace orime::detail::cuda_hip {

inline device_address address_of(const kernel_arg& place) {
    return reinterpret_cast<device_address>(place.buffer) + place.bits;
}

/// The buffer's memory is never freed.
std::unique_ptr<transit_buffer> make_transit_buffer(gpu& device);

} // namespace orime::detail::cuda_hip
