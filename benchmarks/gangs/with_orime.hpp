// The workloads on Orime: the examples' kernels, from one source for every device.
#pragma once

#include "workloads.hpp"

#include <orime/device.hpp>

namespace gangs {

contender with_orime(workload work, std::int64_t size, const orime::device& device);

/// Returns the fingerprint of the accelerations of the first `slice` bodies.
fingerprint nbody_slice(std::int64_t bodies, std::int64_t slice, const orime::device& device);

} // namespace gangs
