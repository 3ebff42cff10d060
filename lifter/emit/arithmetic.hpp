// Translates the instructions that only compute numbers.
#pragma once

#include "lifter/emit/emission.hpp"

namespace orime::lifter {

/// Throws a refusal for any other instruction.
lifted_value lift_arithmetic(emission& state, llvm::value instruction);

} // namespace orime::lifter
