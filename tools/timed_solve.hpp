// Solves a loaded system in the precision that was asked for, and times it.
#pragma once

#include "linear_system.hpp"

#include <orime/cg.hpp>

#include <chrono>
#include <limits>

namespace orime::command {

class stopwatch {
public:
    [[nodiscard]] double seconds() const { return std::chrono::duration<double>(clock::now() - start_).count(); }

private:
    using clock = std::chrono::steady_clock;
    clock::time_point start_ = clock::now();
};

struct solution {
    cg_result result; ///< Its status and residual hold for the system as it was read, in every precision.
    std::vector<double> x;
    double setup_seconds = 0;
    double solve_seconds = std::numeric_limits<double>::infinity(); ///< The best of the repeats.
};

[[nodiscard]] solution timed_solve(linear_system system, const device& where, const cg_request& arguments, ranks& team);

} // namespace orime::command
