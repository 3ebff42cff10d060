// Tries a device's fma: Mesa's rusticl reports a fused one for doubles, and rounds the product first.
#pragma once

#include "backends/opencl/api.hpp"

#include <orime/detail/number.hpp>

namespace orime::detail::opencl {

/// The OpenCL C of the probe, for float or double.
std::string fma_probe_source(number_type type);

/// Runs the program that was built from that source, on a queue of its own. Gives whether its fma rounds only once.
bool passes_fma_probe(cl_context context, cl_device_id device, cl_program program, number_type type);

} // namespace orime::detail::opencl
