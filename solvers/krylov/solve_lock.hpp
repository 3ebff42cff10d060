// A lock on a solver, which throws where a mutex could deadlock.
#pragma once

#include <atomic>

namespace orime::detail {

class solve_lock {
public:
    /// Waits until the solver is free. Throws input_error instead unless `may_wait`, and if this thread is inside a
    /// solve, which the other might be waiting for.
    solve_lock(std::atomic<bool>& is_busy, bool may_wait);
    solve_lock(const solve_lock&) = delete;
    solve_lock& operator=(const solve_lock&) = delete;
    ~solve_lock();

private:
    std::atomic<bool>& is_busy_;
};

} // namespace orime::detail
