#include "solve_monitor.hpp"

#include "interruption.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace orime::command {
namespace {

// A call costs a GPU some 30 µs, and a person does not notice this delay.
constexpr double seconds_between_calls = 0.1;

std::int64_t first_interval(std::int64_t nonzeros) {
    constexpr std::int64_t nonzeros_between_calls = 20'000'000;
    return std::clamp<std::int64_t>(nonzeros_between_calls / (nonzeros + 1), 1, 1000);
}

} // namespace

solve_monitor::solve_monitor(const cg_request& arguments, double rtol, std::int64_t own_nonzeros, ranks& comm)
    : team_(comm), rtol_(rtol),
      most_iterations_(arguments.max_iterations.value_or(detail::default_max_iterations(comm.global_rows()))),
      keeps_history_(arguments.history || arguments.plot), interval_(keeps_history_ ? 1 : first_interval(own_nonzeros)),
      line_(comm.is_root(), [this] { return describe(); }) {
    defer_interruption();
}

void solve_monitor::begin() {
    const std::scoped_lock lock(mutex_);
    progress_ = {};
    history_.clear();
}

std::int64_t solve_monitor::operator()(const cg_progress& now) {
    const double seconds = std::exchange(since_call_, {}).seconds();
    // In a low precision, the solver may be called again to go on, and then counts from 0.
    if (keeps_history_ && (now.iterations > 0 || history_.empty())) history_.push_back(now.relative_residual);
    {
        const std::scoped_lock lock(mutex_);
        if (!std::exchange(progress_.has_begun, true))
            progress_.first_residual = progress_.least_residual = now.relative_residual;
        progress_.least_residual = std::min(progress_.least_residual, now.relative_residual);
        progress_.latest = now;
    }
    if (!keeps_history_ && now.iterations > 0)
        interval_ =
            std::llround(std::ceil(static_cast<double>(interval_) * std::min(seconds_between_calls / seconds, 64.0)));
    const std::int64_t own = is_interrupted() ? 0 : interval_;
    return interval_ = team_.fold_in_rank_order(own, [own](std::int64_t& least) { least = std::min(least, own); });
}

std::vector<double> solve_monitor::take_history(const cg_result& result) {
    if (keeps_history_ && history_.empty()) return {result.relative_residual};
    return std::move(history_);
}

// CG gains digits at a roughly steady rate.
std::string solve_monitor::describe() {
    const std::scoped_lock lock(mutex_);
    if (!progress_.has_begun) return "solving";
    const double fraction_of_digits =
        std::log(progress_.first_residual / progress_.least_residual) / std::log(progress_.first_residual / rtol_);
    const double fraction_of_limit =
        static_cast<double>(progress_.latest.iterations) / static_cast<double>(most_iterations_);
    return fmt::format("solving: iteration {}, residual {:.2e}{}", progress_.latest.iterations,
                       progress_.latest.relative_residual,
                       time_left(progress_.clock.seconds(), std::max(fraction_of_limit, fraction_of_digits)));
}

} // namespace orime::command
