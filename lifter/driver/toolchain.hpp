// Finds clang and its libLLVM, and makes another compiler's flags fit for it.
#pragma once

#include "lifter/driver/process.hpp"

namespace orime::lifter {

/// Returns ORIME_CLANG if that is set, and else clang++ or the newest clang++-N on the path.
/// Throws std::runtime_error if there is none.
std::string find_clang();

/// Loads the libLLVM that this clang uses, which alone is sure to read its bitcode.
void load_llvm_of(const std::string& clang);

/// Leaves out the flags that clang does not know, and keeps its other opinions from failing the build.
words flags_from_gcc(const std::string& clang, words flags);

} // namespace orime::lifter
