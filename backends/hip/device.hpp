// Declares how HIP's runtime describes a GPU, which is the same in ROCm 6 and 7.
#pragma once

#include "backends/cuda_hip/backend.hpp"

namespace orime::detail::hip {

inline constexpr cuda_hip::attribute_numbers attributes{
    .compute_units = 63, .most_lanes = 56, .most_shared_bytes = 74, .cooperative_launch = 10};

/// This has the layout of hipDeviceProp_tR0600, of which Orime needs only gcnArchName.
struct alignas(8) device_description {
    char before[1160];
    char target[256];
    char after[56];
};

} // namespace orime::detail::hip
