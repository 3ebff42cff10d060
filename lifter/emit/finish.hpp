// Turns what a writer has collected into a valid function.
#pragma once

#include "lifter/emit/writer.hpp"

namespace orime::lifter {

/// Removes what no result depends on, conditions and loops too. Then it puts constants and parameters first, and
/// declares a variable for each value that is used outside the body that computes it.
ir::function finish_function(const ir::function& written);

} // namespace orime::lifter
