// Writes fma, division and the square root in integer arithmetic, for a device whose own are not correctly rounded.
#pragma once

#include "backends/common/dialect.hpp"

namespace orime::detail::opencl {

/// Returns OpenCL C that defines orime_fma_T, orime_divide_T and orime_sqrt_T, where T is float or double.
std::string exact_functions_source(number_type type);

} // namespace orime::detail::opencl
