// Sends each instruction to the part that translates it.
#pragma once

#include "lifter/emit/emission.hpp"

namespace orime::lifter {

/// It takes all but phis and the instructions that end a block.
void lift_instruction(emission& state, llvm::value instruction);

} // namespace orime::lifter
