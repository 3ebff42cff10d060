// Prints the C++ file that defines a lifted_kernel for each kernel: its IR as data, and its form for the CPU as code.
#pragma once

#include "lifter/emit/lift.hpp"

#include <span>

namespace orime::lifter {

/// Returns the symbol of a kernel's lifted_kernel.
std::string kernel_symbol(std::size_t number);

std::string print_generated_file(llvm::module host, std::span<const lifted> kernels);

} // namespace orime::lifter
