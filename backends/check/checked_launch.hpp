// Holds all that the check device needs to interpret a loop, and to name what it finds.
#pragma once

#include "core/runtime/bind/binding.hpp"

namespace orime::detail::check {

struct checked_launch {
    bound_loop bound;
    std::vector<mirror*> regions; ///< Each operand has the data region's copy that holds it, or null.
    std::vector<launch> native;   ///< These launches run the same loop in its native form.
    /// A trial runs on made-up data. It prints nothing, gives up on long work, and reports with kernel_error.
    bool is_trial = false;
    bool tries_commutation = false;
};

} // namespace orime::detail::check
