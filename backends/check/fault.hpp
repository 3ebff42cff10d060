// A mistake in a kernel, on its way to the code that knows the loop and the iteration.
#pragma once

#include <string>

namespace orime::detail::check {

/// The message is: the loop, `action`, the iteration, `sequel`.
struct fault {
    std::string action;
    std::string sequel = {};
};

} // namespace orime::detail::check
