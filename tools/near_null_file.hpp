// The near-null vectors that a request names, as they are or by a mesh's coordinates.
#pragma once

#include "command_line.hpp"

#include <orime/multigrid.hpp>

namespace orime::command {

/// Gives none if the request names none. Throws input_error unless the file fits a matrix of `rows`.
[[nodiscard]] near_null_vectors load_near_null(const cg_request& arguments, std::size_t rows);

} // namespace orime::command
