// Times a workload under several layouts in turn, in batches that are long enough for `automatic` to act.
#pragma once

#include "../harness/timing.hpp"
#include "workloads.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace layouts {

constexpr int rounds = 6;
constexpr int full_launches = 100;

using harness::milliseconds;

/// Enough for a wait to weigh nothing. It is even, because one workload alternates.
inline int batch_length(double launch_milliseconds) {
    constexpr double batch_milliseconds = 200;
    return 2 * static_cast<int>(std::clamp(batch_milliseconds / launch_milliseconds / 2, 1.0, full_launches / 2.0));
}

/// The milliseconds per launch of each one's best batch. One that is `far_behind` times as slow as another takes no
/// more turns.
inline std::vector<double> best_times(const std::vector<contender>& all, workload work, double far_behind = HUGE_VAL) {
    const auto time = [work](const contender& which, int launches) {
        return milliseconds([&] { which.run(work, launches); }) / launches;
    };
    std::vector<double> best;
    for (const contender& which : all) {
        which.run(work, 2); // Builds the kernels.
        best.push_back(time(which, 2));
    }
    const int launches = batch_length(std::ranges::min(best));
    for (int round = 0; round < rounds; ++round)
        for (std::size_t k = 0; k < all.size(); ++k)
            if (best[k] < far_behind * std::ranges::min(best)) best[k] = std::min(best[k], time(all[k], launches));
    return best;
}

/// The milliseconds per launch of each over all of its launches, which the two make a batch at a time.
inline std::array<double, 2> mean_times(const std::array<contender, 2>& both, workload work, int batch) {
    std::array<double, 2> mean{};
    for (int done = 0; done < full_launches; done += batch)
        for (std::size_t k = 0; k < both.size(); ++k)
            mean[k] += milliseconds([&] { both[k].run(work, std::min(batch, full_launches - done)); }) / full_launches;
    return mean;
}

} // namespace layouts
