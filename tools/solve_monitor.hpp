// The command's monitor of CG: keeps the history, shows the progress, and stops at Ctrl-C.
#pragma once

#include "command_line.hpp"
#include "progress_line.hpp"
#include "ranks.hpp"
#include "stopwatch.hpp"

#include <mutex>
#include <vector>

namespace orime::command {

class solve_monitor {
public:
    solve_monitor(const cg_request& arguments, double rtol, std::int64_t own_nonzeros, ranks& comm);

    /// Call it before each solve from the first guess.
    void begin();
    /// This is the cg_options::monitor. It is collective.
    std::int64_t operator()(const cg_progress& now);
    [[nodiscard]] std::vector<double> take_history(const cg_result& result);

private:
    struct progress {
        stopwatch clock;
        bool has_begun = false;
        cg_progress latest;
        double first_residual = 1;
        double least_residual = 1;
    };

    [[nodiscard]] std::string describe();

    ranks& team_;
    double rtol_;
    std::int64_t most_iterations_;
    bool keeps_history_;
    std::vector<double> history_;
    std::int64_t interval_;
    stopwatch since_call_;
    std::mutex mutex_;
    progress progress_;
    progress_line line_; ///< It comes last, because its thread reads the others.
};

} // namespace orime::command
