// A local object that points into itself, as Eigen's evaluator of a product does, is one that LLVM keeps in memory.
#pragma once

#include "lifter/llvm/api.hpp"

namespace orime::lifter {

/// Replaces each load of such a pointer by its value, and drops its store. Returns whether there were any.
bool resolve_self_references(llvm::value function);

} // namespace orime::lifter
