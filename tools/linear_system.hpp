// The system A x = b that a request names.
#pragma once

#include "command_line.hpp"
#include "ranks.hpp"

#include <orime/csr.hpp>
#include <orime/multigrid.hpp>

#include <vector>

namespace orime::command {

/// It holds this process's rows.
struct linear_system {
    csr_matrix matrix;
    std::vector<double> b;
    std::vector<double> x0; ///< Empty for zeros.
    near_null_vectors near_null;
    std::vector<std::int64_t> numbering; ///< Empty if the rows keep their numbers.
};

/// Throws input_error unless the matrix is square, and the vectors fit it.
[[nodiscard]] linear_system load_system(const cg_request& arguments, ranks& comm);

/// Gives the request's rtol, or what its atol comes to if that is more.
[[nodiscard]] double relative_tolerance(const cg_request& arguments, double default_rtol, std::span<const double> b,
                                        ranks& comm);

} // namespace orime::command
