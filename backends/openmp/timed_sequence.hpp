// A sequence that measures how many threads pay: on small problems, barriers cost more than threads gain.
#pragma once

#include "core/runtime/backend.hpp"

namespace orime::detail::openmp {

class timed_sequence : public sequence {
public:
    timed_sequence(std::vector<launch> launches, const std::int64_t* guard);

    void run(std::int64_t repeats) override;

private:
    void begin_trials(int available);
    void judge_trial();

    std::vector<launch> launches_;
    const std::int64_t* guard_;
    int available_ = 0;
    int threads_ = 1;
    int best_threads_ = 1;
    double best_seconds_ = 0;
    std::vector<double> samples_;
    std::int64_t settled_repeats_ = 0; ///< How many may run before the next trials.
};

} // namespace orime::detail::openmp
