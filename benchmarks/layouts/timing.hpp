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

/// Returns enough launches to make the final wait negligible. The number is even, because one workload alternates.
inline int batch_length(double launch_milliseconds) {
    constexpr double batch_milliseconds = 200;
    return 2 * static_cast<int>(std::clamp(batch_milliseconds / launch_milliseconds / 2, 1.0, full_launches / 2.0));
}

/// Returns the milliseconds per launch of each contender's best batch. A contender that is `far_behind` times as slow
/// as the fastest takes no more turns.
inline std::vector<double> best_times(const std::vector<contender>& all, workload work, double far_behind = HUGE_VAL) {
    const auto time = [work](const contender& which, int launches) {
        return milliseconds([&] { which.run(work, launches); }) / launches;
    };
    std::vector<double> best;
    for (const contender& which : all) {
        which.run(work, 2); // This compiles the kernels.
        best.push_back(time(which, 2));
    }
    const int launches = batch_length(std::ranges::min(best));
    for (int round = 0; round < rounds; ++round)
        for (std::size_t k = 0; k < all.size(); ++k)
            if (best[k] < far_behind * std::ranges::min(best)) best[k] = std::min(best[k], time(all[k], launches));
    return best;
}

/// Returns each contender's mean milliseconds per launch over `full_launches`. The two take turns, a batch at a time.
inline std::array<double, 2> mean_times(const std::array<contender, 2>& both, workload work, int batch) {
    std::array<double, 2> mean{};
    for (int done = 0; done < full_launches; done += batch)
        for (std::size_t k = 0; k < both.size(); ++k)
            mean[k] += milliseconds([&] { both[k].run(work, std::min(batch, full_launches - done)); }) / full_launches;
    return mean;
}

} // namespace layouts
