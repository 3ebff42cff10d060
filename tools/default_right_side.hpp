// The b of a request without --rhs.
#pragma once

#include "ranks.hpp"

#include <string_view>
#include <vector>

namespace orime::command {

/// A times ones. Throws input_error, with the matrix's name, if that overflows or is nothing but rounding noise.
[[nodiscard]] std::vector<double> default_right_side(std::string_view name, const csr_matrix& matrix, ranks& team);

} // namespace orime::command
