// Refuses what no device can do, before the analyses meet it.
#pragma once

#include "lifter/llvm/api.hpp"

#include <string>

namespace orime::lifter {

/// A call of one of these is a failed assertion.
bool stops_program(const std::string& symbol);
/// Returns whether a call of this function only informs the compiler.
bool is_hint(const std::string& symbol);
/// Returns whether the lifter has a meaning of its own for this function, and so needs no body.
bool is_known_function(const std::string& symbol);
/// Returns whether this function allocates or throws, so that its body would not help.
bool is_forbidden_function(const std::string& symbol);

/// Throws a refusal for the first such thing in a flattened kernel.
void refuse_unsupported(llvm::value kernel);

} // namespace orime::lifter
