// Runs one loop in both of its forms, and compares them.
#pragma once

#include "backends/check/checked_launch.hpp"

namespace orime::detail::check {

/// Interprets the traced form, then runs the native form from the same start. Throws check_error for what it finds.
void run_checked(const checked_launch& work);

} // namespace orime::detail::check
