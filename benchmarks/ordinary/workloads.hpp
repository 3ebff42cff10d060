// The workloads that compare ordinary kernels with their traced twins, and the first four with plain CUDA.
#pragma once

#include "../harness/contender.hpp"

#include <vector>

namespace ordinary {

using namespace harness;

enum class workload { triad, dot, stencil, product, nbody, black_scholes };

/// The inputs are small whole numbers, so that the first four workloads are exact in any order.
struct problem {
    workload kind;
    int side;  ///< A stencil and its matrix have a cube of this side.
    int count; ///< This many results are computed.
    std::vector<double> a, b;
    std::vector<int> starts = {}, columns = {};
    std::vector<double> values = {};
};

constexpr double factor = 3;

contender as_ordinary(const problem& given, const char* device);
contender as_traced(const problem& given, const char* device);
contender in_plain_cuda(const problem& given);

} // namespace ordinary
