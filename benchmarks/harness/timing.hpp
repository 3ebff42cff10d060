// Times contenders in turn, so that other work on the machine disturbs all of them alike.
#pragma once

#include "contender.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

namespace harness {

template <class Work>
double milliseconds(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// Returns each contender's best milliseconds per launch. They take turns, and the first launch is not timed.
inline std::vector<double> best_times(const std::vector<contender>& all, int rounds) {
    constexpr double batch_milliseconds = 10;
    const auto time = [](const contender& which, int launches) {
        return milliseconds([&] { which.run(launches); }) / launches;
    };
    std::vector<double> best;
    for (const contender& which : all) {
        which.run(1);
        best.push_back(time(which, 1));
    }
    for (int round = 0; round < rounds; ++round) {
        // All get the same number of launches, so that the wait at the end adds the same time to each.
        const double launches = std::clamp(std::ceil(batch_milliseconds / std::ranges::max(best)), 1.0, 1e5);
        for (std::size_t k = 0; k < all.size(); ++k)
            best[k] = std::min(best[k], time(all[k], static_cast<int>(launches)));
    }
    return best;
}

} // namespace harness
