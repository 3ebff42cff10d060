// Translates the instructions that access memory.
#pragma once

#include "lifter/emit/emission.hpp"

namespace orime::lifter {

/// It takes a load of numbers.
lifted_value lift_load(emission& state, llvm::value load);
void lift_store(emission& state, llvm::value store);
/// It takes a memcpy, a memmove or a memset of a constant length.
void lift_copy(emission& state, llvm::value call);
/// It takes an atomicrmw, a cmpxchg, or a call of orime_atomic.
lifted_value lift_atomic(emission& state, llvm::value instruction);

} // namespace orime::lifter
