// Implements the backend for one GPU, under CUDA or HIP.
#pragma once

#include "backends/cuda_hip/compiler.hpp"
#include "backends/cuda_hip/gpu.hpp"
#include "core/runtime/device/backend.hpp"

#include <functional>

namespace orime::detail::cuda_hip {

/// Holds one vendor's numbers for the attributes that both have.
struct attribute_numbers {
    int compute_units;
    int most_lanes;
    int most_shared_bytes;
    int cooperative_launch;
};

/// The backend fills in the traits that both vendors report alike. If `make_compiler` throws device_error, the GPU is
/// listed with that as its limitation, so that it hides no other.
std::unique_ptr<backend> make_backend(std::unique_ptr<gpu> device, const attribute_numbers& attributes,
                                      device_traits traits, const std::function<compiler()>& make_compiler);

/// Starts the driver, and calls open(number, version) for each GPU. Throws device_error if none can compile a kernel.
std::vector<std::unique_ptr<backend>> open_each_gpu(const call_table& calls,
                                                    const std::function<std::unique_ptr<backend>(int, int)>& open);

} // namespace orime::detail::cuda_hip
