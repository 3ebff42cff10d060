#include "solvers/krylov/solve_lock.hpp"

#include <orime/error.hpp>

namespace orime::detail {
namespace {

thread_local int open_solves = 0;

} // namespace

solve_lock::solve_lock(std::atomic<bool>& is_busy, bool may_wait) : is_busy_(is_busy) {
    while (is_busy_.exchange(true)) {
        if (open_solves > 0)
            throw input_error(
                "a monitor or an operator called solve on a solver that is in the middle of a solve; give "
                "the inner solve a solver of its own");
        if (!may_wait)
            throw input_error("two threads called solve on one solver over ranks, which could serve them in different "
                              "orders; give each thread its own communicator and solver");
        is_busy_.wait(true);
    }
    ++open_solves;
}

solve_lock::~solve_lock() {
    --open_solves;
    is_busy_ = false;
    is_busy_.notify_all();
}

} // namespace orime::detail
