// Names the kernel arguments, so that the generated source can be read.
#pragma once

#include "core/lowering/kernel_key.hpp"

namespace orime::detail {

/// Returns a name such as "items", "array2" or "array2_extent0", which is unique within the kernel.
std::string name_of_arg(const kernel_key& key, int arg);

/// Returns the operand's position among the kernel's arrays, counted from 1.
int array_ordinal(const traced_kernel& kernel, std::size_t operand);
/// Returns "array 2" or, in an ordinary kernel, the name of the variable in quotes.
std::string name_of_array(const traced_kernel& kernel, std::size_t operand);

} // namespace orime::detail
