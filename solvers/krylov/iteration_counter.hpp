// The limits of a solve, and the count of its iterations.
#pragma once

#include "solvers/krylov/scaled_system.hpp"

#include <orime/iterative_solver.hpp>

#include <algorithm>

namespace orime::detail {

struct cg_limits {
    double rtol;
    double atol;
    std::int64_t iterations;
    decltype(cg_options::monitor) monitor;
};

/// Counts a solve's iterations, and calls the monitor between them.
class iteration_counter {
public:
    explicit iteration_counter(const cg_limits& limits) : limits_(limits) {}

    [[nodiscard]] std::int64_t iterations() const { return iterations_; }
    [[nodiscard]] bool is_interrupted() const { return until_call_ <= 0; }

    void call_monitor(double residual) {
        if (limits_.monitor) until_call_ = limits_.monitor({iterations_, residual});
    }

    /// Iterates until the run is done, the limit is reached, or the monitor stops the solve.
    template <real T>
    void run(scaled_system<T>& cg, double target, T damping) {
        for (bool done = false; !done && !is_interrupted() && iterations_ < limits_.iterations;) {
            const run_result part =
                cg.iterate(target, std::min(until_call_, limits_.iterations - iterations_), damping);
            done = part.done;
            iterations_ += part.iterations;
            until_call_ -= part.iterations;
            if (until_call_ == 0) call_monitor(cg.updated_residual());
        }
    }

private:
    const cg_limits& limits_;
    std::int64_t iterations_ = 0;
    std::int64_t until_call_ = INT64_MAX;
};

} // namespace orime::detail
