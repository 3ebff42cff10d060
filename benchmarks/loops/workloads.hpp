// The workloads of the loops benchmark, which shows what portability costs in the simplest programs.
#pragma once

#include "../harness/contender.hpp"
#include "../harness/inputs.hpp"

#include <vector>

namespace loops {

using namespace harness;

/// These compute c = a, c = factor a, c = a + b, c = a + factor b, and a . b.
enum class stream { copy, scale, add, triad, dot };

constexpr double factor = 3;

/// Inputs are whole numbers below 1024, so that every result and every sum is exact in any order.
template <class Word>
ON_ANY_DEVICE Word first_input(Word index) {
    return scrambled(index) & 1023U;
}
template <class Word>
ON_ANY_DEVICE Word second_input(Word index) {
    return scrambled(index) >> 22;
}

/// A result's checksum is the sum of its elements times these weights, so that a misplaced element changes it.
template <class Index>
ON_ANY_DEVICE Index weight_at(Index index) {
    return index % 251 + 1;
}

inline fingerprint fingerprint_of_sum(double exact) { return {static_cast<std::uint64_t>(exact), exact}; }

/// Jacobi sweeps for Laplace's equation, until no point changes by as much as the tolerance.
namespace jacobi {

constexpr int side = 128;
constexpr double tolerance = 1e-4;
constexpr int most_sweeps = 100'000;

/// One edge is held at 1, and the others at 0.
inline std::vector<double> first_grid() {
    std::vector<double> grid(side, 1.0);
    grid.resize(side * side);
    return grid;
}

/// The hash is of the grid's bits, and the magnitude is the number of sweeps.
inline fingerprint outcome(const double* grid, std::int64_t sweeps) {
    return {fingerprint_of(grid, side * side).hash, static_cast<double>(sweeps)};
}

} // namespace jacobi

contender openmp_stream(stream kernel, std::int64_t count);
/// One run is a whole solve from the first grid.
contender openmp_jacobi();

contender cuda_stream(stream kernel, std::int64_t count);
contender cuda_jacobi();
/// Runs stream::add on one element through cuLaunchKernel.
contender cuda_launch();
/// Runs `ours` with no context current, as in a program that has no CUDA code of its own. Orime must then make one
/// current for each call.
contender without_cuda_context(contender ours);

} // namespace loops
