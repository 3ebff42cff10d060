// Tells a matrix that is unsymmetric from one that was merely rounded.
#pragma once

#include "ranks.hpp"

#include <string_view>

namespace orime::command {

/// Throws input_error, with the matrix's name and the first pair of entries that differ by more than rounding.
/// The matrix must be square.
void require_symmetric(std::string_view name, const csr_matrix& matrix, ranks& team);

} // namespace orime::command
