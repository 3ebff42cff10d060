// Solves a loaded system in the precision that was asked for, and times it.
#pragma once

#include "linear_system.hpp"

#include <orime/cg.hpp>

#include <limits>

namespace orime::command {

struct solution {
    cg_result result; ///< Its status and residual hold for the system as it was read, in every precision.
    std::vector<double> x;
    std::vector<double> history; ///< The residual after 0, 1, 2, ... iterations, if the request wants it.
    std::vector<multigrid_level> levels;
    double setup_seconds = 0;
    double solve_seconds = std::numeric_limits<double>::infinity(); ///< The best of the repeats.
};

[[nodiscard]] solution timed_solve(linear_system system, const device& where, const cg_request& arguments, ranks& comm);

} // namespace orime::command
