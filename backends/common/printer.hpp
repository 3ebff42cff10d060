// Prints a kernel as CUDA C, HIP or OpenCL C.
#pragma once

#include "backends/common/dialect.hpp"

namespace orime::detail {

std::string print_kernel(const ir::kernel& kernel, const dialect& language);

bool uses_type(const ir::function& code, number_type type);
bool uses_long_atomics(const ir::function& code);

} // namespace orime::detail
