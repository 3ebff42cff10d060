// std::sort with the parallel policy, which libstdc++ runs on TBB, and a scatter-add with OpenMP's atomics.
#include "../harness/timing.hpp"
#include "peers.hpp"

#ifdef HAS_TBB
#include <execution>
#endif

namespace algorithms {

#ifdef HAS_TBB
template <class Key>
double sort_with_parallel_policy(std::vector<Key>& keys) {
    const std::vector<Key> given = keys;
    double best = 1e30;
    for (int round = 0; round < 2; ++round) {
        keys = given;
        best = std::min(best, harness::milliseconds([&] { std::sort(std::execution::par, keys.begin(), keys.end()); }));
    }
    return best;
}

template double sort_with_parallel_policy(std::vector<std::uint32_t>&);
template double sort_with_parallel_policy(std::vector<std::uint64_t>&);
template double sort_with_parallel_policy(std::vector<float>&);
template double sort_with_parallel_policy(std::vector<double>&);
#endif

double scatter_with_openmp_atomics(const std::vector<int>& indices, const std::vector<double>& values, int targets) {
    std::vector<double> sums(targets);
    const auto scatter = [&] {
#pragma omp parallel for
        for (std::size_t k = 0; k < values.size(); ++k) {
#pragma omp atomic
            sums[indices[k]] += values[k];
        }
    };
    double best = 1e30;
    for (int round = 0; round < rounds; ++round) best = std::min(best, harness::milliseconds(scatter));
    return best;
}

} // namespace algorithms
