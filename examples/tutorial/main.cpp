// Runs the steps of docs/tutorial.md: example_tutorial [SIDE [STEP]], on a grid of SIDE x SIDE points.
#include "steps.hpp"

#include <array>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <utility>

namespace {

// One implicit time step of the heat equation.
matrix heat_step(int side) {
    matrix a{{0}, {}, {}};
    for (int i = 0; i < side; ++i)
        for (int j = 0; j < side; ++j) {
            for (const auto& [k, l] : {std::pair(i - 1, j), {i, j - 1}, {i, j}, {i, j + 1}, {i + 1, j}}) {
                if (k < 0 || k == side || l < 0 || l == side) continue;
                a.column.push_back(static_cast<unsigned>(k * side + l));
                a.value.push_back(k == i && l == j ? 4.01 : -1);
            }
            a.start.push_back(static_cast<unsigned>(a.column.size()));
        }
    return a;
}

} // namespace

int main(int argc, char** argv) {
    constexpr std::array steps{serial, with_loops, with_region, with_graph, with_solver};
    const long side = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 20;
    const std::size_t chosen = argc > 2 ? std::strtoul(argv[2], nullptr, 10) : 0;
    if (side < 1 || side > 10'000 || chosen >= steps.size()) {
        std::cerr << "usage: example_tutorial [SIDE [STEP]], with a side from 1 to 10000 and a step from 0 to 4\n";
        return 2;
    }
    const matrix a = heat_step(static_cast<int>(side));
    vector b(a.start.size() - 1); // A times ones
    for (std::size_t i = 0; i < b.size(); ++i)
        b[i] = std::accumulate(a.value.begin() + a.start[i], a.value.begin() + a.start[i + 1], 0.0);

    // Where all steps run, each runs twice, so that its last time has no compiling in it.
    const bool runs_all = argc < 3;
    for (std::size_t step = chosen; step < (runs_all ? steps.size() : chosen + 1); ++step) {
        vector x(b.size());
        if (runs_all) steps[step](a, b, x);
        x.assign(b.size(), 0.0);
        const auto start = std::chrono::steady_clock::now();
        const std::int64_t iterations = steps[step](a, b, x);
        const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
        double error = 0;
        for (const double value : x) error += std::abs(value - 1) / static_cast<double>(x.size());
        std::cout << "step " << step << ": " << iterations << " iterations, " << time.count() << " ms, error " << error
                  << '\n';
        if (!(error < 1e-6)) return 1;
    }
}
