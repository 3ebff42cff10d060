// Tests a device's fma, because Mesa's rusticl reports a fused one for doubles, but rounds the product first.
#pragma once

#include "backends/opencl/api.hpp"

#include <orime/detail/number.hpp>

namespace orime::detail::opencl {

/// Returns the OpenCL C source of the probe, for float or double.
std::string fma_probe_source(number_type type);

/// Runs the program that was built from that source, on a queue of its own. Returns whether its fma rounds only once.
bool passes_fma_probe(cl_context context, cl_device_id device, cl_program program, number_type type);

} // namespace orime::detail::opencl
