// A step as a device that checks takes it: with all that it needs to interpret the kernel, and to name what it finds.
#pragma once

#include "core/runtime/binding.hpp"

namespace orime::detail {

struct checked_launch {
    bound_step step;
    std::vector<mirror*> regions; ///< For each operand, the data region's copy that holds it, or null.
    std::vector<launch> native;   ///< The same step in its native form.
};

} // namespace orime::detail
