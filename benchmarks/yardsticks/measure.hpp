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
    double seconds = std::numeric_limits<double>::infinity();
    std::string solution_hash = {}; ///< Only Orime promises its bits.

    double us_per_iteration() const { return 1e6 * seconds / static_cast<double>(iterations); }
};

/// Times `solve`, which returns its iterations. `prepare` runs before each solve, and is not timed.
template <class Solve, class Prepare = void (*)()>
timing best_of_three(const std::string& variant, Solve solve, Prepare prepare = [] {}) {
    timing best{variant};
    for (int repeat = 0; repeat < 3; ++repeat) {
        prepare();
        const auto start = std::chrono::steady_clock::now();
        const long iterations = solve();
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
        if (elapsed.count() < best.seconds) best = {variant, iterations, elapsed.count()};
    }
    return best;
}

/// Holds one problem and prints its timings. Each is printed at once, so that a later failure does not lose it.
struct contest {
    std::string name;
    csr_matrix a;
    bool prints = true;
    bool failed = false;

    timing report(const timing& result) const {
        if (prints)
            std::printf("%s\t%d\t%d\t%s\t%ld\t%.3f\t%s\n", name.c_str(), a.rows, a.nonzeros(), result.variant.c_str(),
                        result.iterations, result.us_per_iteration(), result.solution_hash.c_str());
        std::fflush(stdout);
        return result;
    }

    /// If `work` throws, this prints the error and returns, so that the other variants still run.
    template <class Work>
    void attempt(const std::string& what, Work work) try {
        work();
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s, %s: %s\n", name.c_str(), what.c_str(), failure.what());
        failed = true;
    }
};

/// Calls `measure(contest)` for the problem, and returns the exit code.
template <class Measure>
int measure_problem(const std::string& name, Measure measure, bool prints = true) try {
    contest problem{name, load_problem(name), prints};
    if (prints) std::puts("problem\trows\tnonzeros\tvariant\titerations\tus_per_iteration\tsolution_hash");
    measure(problem);
    return problem.failed ? 1 : 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s: %s\n", name.c_str(), failure.what());
    return 1;
}

/// Serves as the main function of a peer, whose one argument is the problem.
template <class Measure>
int measure_argument(int argc, char** argv, Measure measure, bool prints = true) {
    if (argc == 2) return measure_problem(argv[1], measure, prints);
    if (prints) std::fprintf(stderr, "usage: %s PROBLEM\n", argv[0]);
    return 2;
}

} // namespace yardsticks
