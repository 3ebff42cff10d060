// How every yardstick is timed and what it prints: a tab-separated line for each way of solving each problem.
#pragma once

#include <chrono>
#include <cstdio>
#include <exception>
#include <limits>
#include <string>
#include <vector>

#include "linear_system.hpp"
#include "load_problem.hpp"

namespace yardsticks {

struct timing {
    std::string variant;
    long iterations = 0;
    double us_per_iteration = std::numeric_limits<double>::infinity();
};

/// Times `solve`, which returns its iterations. `prepare` runs before each solve, off the clock.
template <class Solve, class Prepare = void (*)()>
timing best_of_three(
    const char* variant, Solve solve, Prepare prepare = [] {}) {
    timing best{variant};
    for (int repeat = 0; repeat < 3; ++repeat) {
        prepare();
        const auto start = std::chrono::steady_clock::now();
        const long iterations = solve();
        const std::chrono::duration<double, std::micro> elapsed = std::chrono::steady_clock::now() - start;
        const double us = elapsed.count() / static_cast<double>(iterations);
        if (us < best.us_per_iteration) best = {variant, iterations, us};
    }
    return best;
}

/// Calls `measure(name, matrix)`, which returns timings, for each problem on the command line. Returns the exit code.
template <class Measure>
int measure_problems(int argc, char** argv, Measure measure, bool prints = true) {
    if (prints) std::puts("problem\trows\tnonzeros\tvariant\titerations\tus_per_iteration");
    for (const std::string& name : std::vector<std::string>(argv + 1, argv + argc)) {
        try {
            const csr_matrix a = load_problem(name);
            for (const timing& result : measure(name, a))
                if (prints)
                    std::printf("%s\t%d\t%d\t%s\t%ld\t%.3f\n", name.c_str(), a.rows, a.nonzeros(),
                                result.variant.c_str(), result.iterations, result.us_per_iteration);
            std::fflush(stdout);
        } catch (const std::exception& failure) {
            std::fprintf(stderr, "%s: %s\n", name.c_str(), failure.what());
            return 1;
        }
    }
    return 0;
}

} // namespace yardsticks
