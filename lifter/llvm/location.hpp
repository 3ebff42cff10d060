// Finds the user's line behind an instruction, and stops the build there.
#pragma once

#include "lifter/llvm/api.hpp"

#include <stdexcept>

namespace orime::lifter {

struct source_place {
    std::string file;
    unsigned line = 0;
    std::string function = {};
};

/// Returns the innermost of the inlined calls that is not in a library's header. Its line is 0 if none is known.
source_place users_line(llvm::value instruction);

/// Its text is a compiler's error: the user's line, the reason, the chain of calls, and the remedy.
class refusal : public std::runtime_error {
public:
    /// `action` completes "a kernel cannot".
    refusal(llvm::value instruction, std::string_view action, std::string_view remedy);
};

} // namespace orime::lifter
