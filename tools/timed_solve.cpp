#include "timed_solve.hpp"

#include "rounded_system.hpp"
#include "solve_monitor.hpp"
#include "stopwatch.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace orime::command {
namespace {

preconditioner preconditioner_of(const cg_request& arguments) {
    if (arguments.has_multigrid()) return preconditioner::multigrid;
    return arguments.preconditioner == "jacobi" ? preconditioner::jacobi : preconditioner::none;
}

template <class T>
class timed_solver {
public:
    /// `set_up(request)` returns the solver, and may spoil the system's matrix.
    template <class SetUp>
    timed_solver(const linear_system& system, const device& where, const cg_request& arguments, const SetUp& set_up) try
        : solver_(set_up(solver_request{
              arguments.is_cg(), {preconditioner_of(arguments), where, system.near_null}, system.numbering})) {
    } catch (const input_error& error) {
        throw input_error(fmt::format("{}: {}", arguments.matrix, error.what()));
    }

    [[nodiscard]] std::vector<multigrid_level> levels() const { return solver_.levels(); }

    cg_result solve(std::span<const T> b, std::span<T> x, const cg_options& options) {
        const stopwatch solving;
        const cg_result result = solver_.solve(b, x, options);
        seconds_ += solving.seconds();
        return result;
    }

    /// The time of the solves since the last call.
    double take_seconds() { return std::exchange(seconds_, 0); }

private:
    iterative_solver<T> solver_;
    double seconds_ = 0;
};

/// `solve(options, found)` is one solve from the first guess.
template <class T, class Solve>
solution repeat(timed_solver<T>& solver, const cg_request& arguments, std::span<const double> b, std::int64_t nonzeros,
                ranks& comm, const stopwatch& setting_up, const Solve& solve) {
    solution found;
    found.setup_seconds = setting_up.seconds();
    found.levels = solver.levels();
    const double rtol = relative_tolerance(arguments, cg_solver<T>::default_rtol, b, comm);
    solve_monitor monitor(arguments, rtol, nonzeros, comm);
    for (std::int64_t round = 0; round < arguments.repeat; ++round) {
        monitor.begin();
        solve(cg_options{rtol, arguments.max_iterations, std::ref(monitor)}, found);
        found.solve_seconds = std::min(found.solve_seconds, solver.take_seconds());
        if (found.result.status == cg_status::interrupted) break;
    }
    found.history = monitor.take_history(found.result);
    return found;
}

solution solve_in_double(linear_system& system, const device& where, const cg_request& arguments, ranks& comm) {
    const stopwatch setting_up;
    const std::int64_t nonzeros = std::ssize(system.matrix.value);
    timed_solver<double> solver(system, where, arguments, [&](const solver_request& wanted) {
        return comm.solver_for(std::move(system.matrix), wanted);
    });
    system.matrix = {};
    return repeat(solver, arguments, system.b, nonzeros, comm, setting_up,
                  [&](const cg_options& options, solution& found) {
                      found.x = system.x0;
                      found.x.resize(system.b.size());
                      found.result = solver.solve(system.b, found.x, options);
                  });
}

/// The solver judges x by the rounded system. Where the original disagrees, it goes on to a smaller tolerance.
template <class T>
void solve_to_original_tolerance(timed_solver<T>& solver, const rounded_system<T>& rounded,
                                 const linear_system& original, cg_options options, ranks& comm, solution& found) {
    constexpr int most_tries = 5;
    const double rtol = *options.rtol;
    std::vector<T> x = rounded.x0;
    x.resize(rounded.b.size());
    cg_result& result = found.result = {};
    for (int tries = 0; tries < most_tries; ++tries) {
        const cg_result latest = solver.solve(rounded.b, x, options);
        found.x = rounded.restore(x);
        result = {latest.status, result.iterations + latest.iterations, relative_residual(original, found.x, comm),
                  latest.may_be_singular};
        if (latest.status == cg_status::not_finite || std::isinf(result.relative_residual))
            result = {cg_status::not_finite, result.iterations, std::numeric_limits<double>::infinity()};
        if (result.status == cg_status::not_positive_definite) return;
        // A small residual did not satisfy the solver, so huge rows hide the others.
        if (tries == 0 && !latest.converged() && latest.relative_residual <= rtol) return;
        if (result.relative_residual <= rtol) result.status = cg_status::converged;
        if (result.relative_residual <= rtol || !result.converged()) return;
        options.rtol = latest.relative_residual / 2;
        if (options.max_iterations) *options.max_iterations -= latest.iterations;
    }
    result.status = cg_status::stagnated;
}

/// The solver ends no worse than its guess, but rounding has already made that worse than the one that was read.
void keep_a_better_guess(const linear_system& original, double rtol, ranks& comm, solution& found) {
    const cg_status status = found.result.status;
    if (status != cg_status::stagnated && status != cg_status::not_positive_definite && status != cg_status::breakdown)
        return;
    if (found.result.relative_residual <= rtol) return;
    const double residual = relative_residual(original, original.x0, comm);
    if (residual >= found.result.relative_residual) return;
    found.x = original.x0;
    found.result.relative_residual = residual;
}

template <class T>
solution solve_rounded(const linear_system& system, const device& where, const cg_request& arguments, ranks& comm) {
    const stopwatch setting_up;
    rounded_system<T> rounded(system, arguments.matrix, comm);
    timed_solver<T> solver(system, where, arguments, [&](const solver_request& wanted) {
        return comm.solver_for(system.matrix, std::move(rounded.value), wanted);
    });
    return repeat(solver, arguments, system.b, std::ssize(system.matrix.value), comm, setting_up,
                  [&](const cg_options& options, solution& found) {
                      solve_to_original_tolerance(solver, rounded, system, options, comm, found);
                      if (arguments.x0) keep_a_better_guess(system, *options.rtol, comm, found);
                  });
}

} // namespace

solution timed_solve(linear_system system, const device& where, const cg_request& arguments, ranks& comm) {
    if (arguments.precision == "float") return solve_rounded<float>(system, where, arguments, comm);
    if (arguments.precision == "double-float") return solve_rounded<double_float>(system, where, arguments, comm);
    return solve_in_double(system, where, arguments, comm);
}

} // namespace orime::command
