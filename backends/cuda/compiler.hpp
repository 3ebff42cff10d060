// Finds an NVRTC for a GPU, and sets it up to give the same bits as every other device.
#pragma once

#include "backends/cuda_hip/compiler.hpp"

namespace orime::detail::cuda {

/// A compute capability is as CUDA numbers it: 90 for sm_90.
dialect language_for(int compute_capability);

/// The driver's version is 13000 for CUDA 13.0. Throws device_error if no NVRTC serves that GPU.
cuda_hip::compiler make_compiler(int compute_capability, int driver_version);

} // namespace orime::detail::cuda
