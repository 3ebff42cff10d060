// Runs a sequence on as many threads as timing shows to pay. On small problems, barriers cost more than threads gain.
#pragma once

#include "core/runtime/device/backend.hpp"

#include <mutex>

namespace orime::detail::openmp {

class timed_sequence : public sequence {
public:
    /// It locks `team` while it runs.
    timed_sequence(std::vector<launch> launches, const std::int64_t* guard, std::mutex& team);

    void run(std::int64_t repeats) override;

private:
    void begin_trials(int available);
    void judge_trial();

    std::vector<launch> launches_;
    const std::int64_t* guard_;
    std::mutex& team_;
    int available_ = 0;
    int threads_ = 1;
    int best_threads_ = 1;
    double best_seconds_ = 0;
    std::vector<double> samples_;
    std::int64_t settled_repeats_ = 0; ///< This many repeats may run before the next trials.
};

} // namespace orime::detail::openmp
