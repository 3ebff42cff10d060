// Tries a device's arithmetic against the host's, because drivers' flags err both ways: Mesa's rusticl reports a fused
// fma for doubles and rounds the product first, and Intel's CPU runtime reports less than it has.
#pragma once

#include "backends/common/capabilities.hpp"
#include "backends/opencl/api.hpp"

namespace orime::detail::opencl {

/// Returns the OpenCL C source of the probe, for float or double.
std::string arithmetic_probe_source(number_type type);

/// Runs the program that was built from that source, on a queue of its own. The host must be in its default
/// floating-point mode.
float_capabilities run_arithmetic_probe(cl_context context, cl_device_id device, cl_program program, number_type type);

} // namespace orime::detail::opencl
