// Prints the statements of a lifted function as C++. Parameter N is called pN, and the value of statement N is vN.
#pragma once

#include "core/ir/lifted_program.hpp"

namespace orime::lifter {

/// Returns the name under which a structured array's packed offset for this declared one is known.
std::string packed_name(std::uint64_t array, std::uint64_t declared);

/// `code` is the program's body or its function that combines. If it has results, the text ends by returning them, or
/// inside `each` by passing them to deliver(lane, result). `lanes` has the extent of each dimension of `each`, from the
/// fastest, as C++, and `most_lanes` bounds their product.
std::string print_native_body(const detail::lifted_program& program, const detail::ir::function& code,
                              const std::vector<std::string>& lanes = {}, std::int64_t most_lanes = 0);

} // namespace orime::lifter
