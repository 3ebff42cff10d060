// Decides what stands for each function that a kernel calls but whose body it must not use, or does not have.
#pragma once

#include "lifter/llvm/api.hpp"

#include <string_view>

namespace orime::lifter {

/// A function of <cmath> becomes "orime.math.exp.f64", which LLVM cannot fold with this machine's C library.
inline constexpr std::string_view math_prefix = "orime.math.";

/// The source of kernel_library.cpp, which the build embeds.
extern const std::string_view kernel_library_source;
bool is_in_kernel_library(const std::string& name);

/// Returns whether it is one of the C library's functions that the device's log stands in for.
bool is_print_function(const std::string& symbol);

/// Turns Orime's markers and the functions of <cmath> into declarations that the lifter knows, and sends the calls that
/// the kernel library can serve to it.
void redirect_functions(llvm::module whole);

/// Sends each memcpy, memmove or memset of a long or variable length to a loop in the kernel library.
void redirect_long_copies(llvm::module whole, llvm::value kernel);

} // namespace orime::lifter
