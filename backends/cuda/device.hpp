// Holds the numbers by which CUDA's driver knows the attributes of a GPU.
#pragma once

#include "backends/cuda_hip/backend.hpp"

namespace orime::detail::cuda {

inline constexpr cuda_hip::attribute_numbers attributes{
    .compute_units = 16, .most_lanes = 1, .most_shared_bytes = 8, .cooperative_launch = 95};
inline constexpr int major_capability_attribute = 75;
inline constexpr int minor_capability_attribute = 76;

} // namespace orime::detail::cuda
