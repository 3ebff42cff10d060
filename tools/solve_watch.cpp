#include "solve_watch.hpp"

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

solve_watch::solve_watch(const cg_request& arguments, double rtol, std::int64_t own_nonzeros, ranks& team)
    : team_(team), rtol_(rtol),
      most_iterations_(arguments.max_iterations.value_or(detail::default_max_iterations(team.all_rows()))),
      keeps_history_(arguments.history || arguments.plot), interval_(keeps_history_ ? 1 : first_interval(own_nonzeros)),
      line_(team.is_first(), [this] { return describe(); }) {
    defer_interruption();
}

void solve_watch::begin() {
    const std::scoped_lock lock(mutex_);
    course_ = {};
    history_.clear();
}

std::int64_t solve_watch::operator()(const cg_progress& now) {
    const double seconds = std::exchange(since_call_, {}).seconds();
    // In a low precision, the solver may be called again to go on, and then counts from 0.
    if (keeps_history_ && (now.iterations > 0 || history_.empty())) history_.push_back(now.relative_residual);
    {
        const std::scoped_lock lock(mutex_);
        if (!std::exchange(course_.has_begun, true))
            course_.first_residual = course_.least_residual = now.relative_residual;
        course_.least_residual = std::min(course_.least_residual, now.relative_residual);
        course_.latest = now;
    }
    if (!keeps_history_ && now.iterations > 0)
        interval_ =
            std::llround(std::ceil(static_cast<double>(interval_) * std::min(seconds_between_calls / seconds, 64.0)));
    const std::int64_t own = is_interrupted() ? 0 : interval_;
    return interval_ = team_.in_turn(own, [own](std::int64_t& least) { least = std::min(least, own); });
}

std::vector<double> solve_watch::take_history(const cg_result& result) {
    if (keeps_history_ && history_.empty()) return {result.relative_residual};
    return std::move(history_);
}

// CG gains digits at a roughly steady rate.
std::string solve_watch::describe() {
    const std::scoped_lock lock(mutex_);
    if (!course_.has_begun) return "solving";
    const double share_of_digits =
        std::log(course_.first_residual / course_.least_residual) / std::log(course_.first_residual / rtol_);
    const double share_of_limit =
        static_cast<double>(course_.latest.iterations) / static_cast<double>(most_iterations_);
    return fmt::format("solving: iteration {}, residual {:.2e}{}", course_.latest.iterations,
                       course_.latest.relative_residual,
                       time_left(course_.clock.seconds(), std::max(share_of_limit, share_of_digits)));
}

} // namespace orime::command
