// Prints the statements of a lifted function as C++. Parameter N is called pN, and the value of statement N is vN.
#pragma once

#include "core/ir/lifted_program.hpp"

namespace orime::lifter {

/// Returns the name under which a structured array's packed offset for this declared one is known.
std::string packed_name(std::uint64_t array, std::uint64_t declared);

/// Describes the loops that `each` becomes.
struct native_lanes {
    std::vector<std::string> extents = {}; ///< They are C++ expressions, and the fastest is first.
    std::int64_t most = 1;                 ///< This bounds their product.
    bool are_vectorised = false;
};

/// `code` is the program's body or its function that combines. If it has results, the text ends by returning them, or
/// inside `each` by passing them to deliver(lane, result).
std::string print_native_body(const detail::lifted_program& program, const detail::ir::function& code,
                              const native_lanes& lanes = {});

} // namespace orime::lifter
