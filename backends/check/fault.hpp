// Carries a mistake in a kernel to the code that knows the loop and the iteration.
#pragma once

#include <string>

namespace orime::detail::check {

/// The message names the loop, then `action`, then the iteration, and ends in `sequel`.
struct fault {
    std::string action;
    std::string sequel = {};
};

} // namespace orime::detail::check
