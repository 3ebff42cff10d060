// CUDA's part in copies of pageable memory.
#pragma once

#include "backends/common/transfers.hpp"
#include "backends/cuda/api.hpp"

namespace orime::detail::cuda {

inline CUdeviceptr address_of(const slot& place) { return reinterpret_cast<CUdeviceptr>(place.buffer) + place.bits; }

/// Its memory lasts as long as the process.
std::unique_ptr<transit_buffer> make_transit_buffer(CUcontext context);

} // namespace orime::detail::cuda
