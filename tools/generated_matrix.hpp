// Symmetric positive definite test matrices of any size, on a grid of M x M x M points.
#pragma once

#include "ranks.hpp"

#include <optional>
#include <string_view>

namespace orime::command {

struct generated_matrix {
    csr_matrix own_rows;
    int unknowns; ///< Each point has so many rows.
    /// Gives those rows new numbers, with which equal runs are near to cubes.
    std::function<std::vector<std::int64_t>()> number_by_blocks;
};

/// This process's rows of the matrix called "stencil7:M", "stencil27:M", "mesh1:M" or "mesh3:M"; nothing if the name is
/// that of a file. Throws input_error for a bad or oversized M, and for a name with a colon that is neither.
[[nodiscard]] std::optional<generated_matrix> generate_matrix(std::string_view name, ranks& comm);

} // namespace orime::command
