// Translates printf and its kin, orime::print, and a failed assertion.
#pragma once

#include "lifter/emit/emission.hpp"

namespace orime::lifter {

/// Returns the text of a string literal. Throws a refusal for any other pointer.
std::string literal_at(emission& state, llvm::value pointer);

/// Returns false, and does nothing, for a call that does not print.
bool lift_print(emission& state, llvm::value call);

} // namespace orime::lifter
