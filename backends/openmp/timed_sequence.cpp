#include "backends/openmp/timed_sequence.hpp"

#include "backends/openmp/team.hpp"

#include <algorithm>
#include <chrono>
#include <limits>

namespace orime::detail::openmp {
namespace {

constexpr std::size_t samples_per_trial = 5;
/// Passes are timed in runs, because a short one alone would show mostly cold caches and the waking of threads.
constexpr std::int64_t repeats_per_sample = 8;
constexpr std::int64_t repeats_between_trials = 4000;
/// Fewer threads suffer less from other programs, so they win a near tie.
constexpr double tie = 1.1;
/// A pass that takes this long for each thread hides its barriers.
constexpr double long_seconds_per_thread = 50e-6;

} // namespace

timed_sequence::timed_sequence(std::vector<launch> launches, const std::int64_t* guard, std::mutex& team)
    : launches_(std::move(launches)), guard_(guard), team_(team) {}

void timed_sequence::begin_trials(int available) {
    available_ = threads_ = available;
    best_seconds_ = std::numeric_limits<double>::infinity();
    samples_.clear();
    settled_repeats_ = 0;
}

// Halves the threads for as long as that helps.
void timed_sequence::judge_trial() {
    std::ranges::sort(samples_);
    const double seconds = samples_[samples_.size() / 2];
    samples_.clear();
    const bool improved = seconds < tie * best_seconds_;
    if (improved) {
        best_seconds_ = std::min(seconds, best_seconds_);
        best_threads_ = threads_;
    }
    if (improved && threads_ > 1 && seconds < long_seconds_per_thread * threads_) {
        threads_ /= 2;
    } else {
        threads_ = best_threads_;
        settled_repeats_ = repeats_between_trials;
    }
}

void timed_sequence::run(std::int64_t repeats) {
    const std::scoped_lock lock(team_);
    if (available_threads() != available_) begin_trials(available_threads());
    while (repeats > 0 && (guard_ == nullptr || *guard_ > 0)) {
        if (settled_repeats_ > 0) {
            const std::int64_t done = run_together(launches_, guard_, std::min(repeats, settled_repeats_), threads_);
            repeats -= done;
            settled_repeats_ -= done;
            if (settled_repeats_ == 0) begin_trials(available_);
        } else {
            const auto start = std::chrono::steady_clock::now();
            const std::int64_t done = run_together(launches_, guard_, std::min(repeats, repeats_per_sample), threads_);
            const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
            samples_.push_back(elapsed.count() / static_cast<double>(std::max<std::int64_t>(done, 1)));
            repeats -= done;
            if (samples_.size() == samples_per_trial) judge_trial();
        }
    }
}

} // namespace orime::detail::openmp
