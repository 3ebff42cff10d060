// A reduction combines its items out of their order, so the function that combines them must commute and associate.
#pragma once

#include "backends/check/interpreter.hpp"

namespace orime::detail::check {

/// Throws kernel_error if made-up results, combined in two orders, differ by more than rounding.
void require_commutation(const decoded_function& combine, actors& clock);

} // namespace orime::detail::check
