// Gives the functions of <cmath> the algorithms of Orime's own, whose bits are the same on every device.
#pragma once

#include "lifter/emit/writer.hpp"

#include <span>

namespace orime::lifter {

/// `name` is that of the double version, and the operands are all floats or all doubles.
value_id lift_math(writer& out, const std::string& name, std::span<const value_id> operands);

} // namespace orime::lifter
