// The right-hand side that is used without --rhs.
#pragma once

#include "ranks.hpp"

#include <string_view>
#include <vector>

namespace orime::command {

/// Gives A times ones. Throws input_error, with the matrix's name, if that overflows or is nothing but rounding noise.
[[nodiscard]] std::vector<double> default_rhs(std::string_view name, const csr_matrix& matrix, ranks& comm);

} // namespace orime::command
