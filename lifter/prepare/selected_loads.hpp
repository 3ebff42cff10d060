// std::min and std::max return references, so their result is a load through one of two pointers, which would be a
// branch on a GPU and a gather on a CPU.
#pragma once

#include "lifter/llvm/api.hpp"

namespace orime::lifter {

/// Turns a load through a select into a select of loads, where the block has loaded through each pointer already.
void load_before_selecting(llvm::value function);

} // namespace orime::lifter
