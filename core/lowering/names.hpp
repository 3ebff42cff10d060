// Names for a kernel's parameters, so that its source can be read.
#pragma once

#include "core/lowering/lower.hpp"

namespace orime::detail {

/// Such as "items", "array2" or "array2_extent0". No two slots of a recipe have the same.
std::string name_of_slot(const recipe& order, int slot);

/// Which of the kernel's arrays an operand is, from 1.
int array_ordinal(const traced_kernel& kernel, std::size_t operand);

} // namespace orime::detail
