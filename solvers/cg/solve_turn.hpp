// Gives one thread at a time the use of a solver.
#pragma once

#include <atomic>

namespace orime::detail {

class solve_turn {
public:
    /// Waits until the solver is free. Throws input_error instead unless `may_wait`, and if this thread is inside a
    /// solve, which the other might be waiting for.
    solve_turn(std::atomic<bool>& is_busy, bool may_wait);
    solve_turn(const solve_turn&) = delete;
    solve_turn& operator=(const solve_turn&) = delete;
    ~solve_turn();

private:
    std::atomic<bool>& is_busy_;
};

} // namespace orime::detail
