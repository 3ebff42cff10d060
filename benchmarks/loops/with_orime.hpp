// The workloads as a user of Orime would write them.
#pragma once

#include "workloads.hpp"

#include <orime/device.hpp>

namespace loops {

contender orime_stream(stream kernel, std::int64_t count, const orime::device& device);
contender orime_jacobi(const orime::device& device);

} // namespace loops
