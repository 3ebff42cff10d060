// The workloads of the layouts benchmark, and what Orime and the plain kernels each provide for them.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace layouts {

constexpr int fields = 16;
constexpr int cpu_block = 8;
constexpr int gpu_block = 32;

struct wide {
    double f[fields];
};

enum class workload {
    stream4,  ///< f0 += dt f5, f9 += dt f13
    stream16, ///< f = decay f + dt, for every field
    gather,   ///< out[i] = the sum of all fields of record where[i]
    alternating,
    himeno
};
constexpr double dt = 0.001;
constexpr double decay = 0.999;

/// For Himeno, soa is the declared a(4, ni, nj, nk), and aos is a(ni, nj, nk, 4).
enum class layout { aos, soa, aosoa, automatic };

struct inputs {
    std::vector<wide> records; ///< Their number is a multiple of gpu_block.
    std::vector<int> where;    ///< A random permutation.
    int side;                  ///< Himeno's grid is side x side x 2 side.
};

/// Orime or a peer, with its data already on the device.
struct contender {
    /// Makes this many launches, and waits.
    std::function<void(workload, int launches)> run;
    /// Returns the sum of `out`, or Himeno's residual, after the last launch.
    std::function<double()> checksum;
};

inline workload step_of(workload work, int launch) {
    return work != workload::alternating ? work : launch % 2 == 0 ? workload::stream4 : workload::gather;
}

contender plain_openmp(const inputs& given, layout arrangement, bool himeno);
contender plain_cuda(const inputs& given, layout arrangement, bool himeno);

} // namespace layouts
