// A step as a device that checks takes it: with all that it needs to interpret the kernel, and to name what it finds.
#pragma once

#include "core/runtime/binding.hpp"

namespace orime::detail {

struct checked_launch {
    bound_step step;
    std::vector<mirror*> regions; ///< For each operand, the data region's copy that holds it, or null.
    std::vector<launch> native;   ///< The same step in its native form.
    /// The data is made up. It prints nothing, gives up on long work, and throws kernel_error if the two forms differ.
    bool is_trial = false;
    bool tries_commutation = false;
};

} // namespace orime::detail
