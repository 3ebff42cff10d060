// CUB's radix sort, whose spare memory is allocated beforehand, and a scatter-add with atomics.
#include "../yardsticks/cuda_resources.cuh"
#include "peers.hpp"

#include <cub/device/device_radix_sort.cuh>

#include <chrono>

namespace algorithms {
namespace {

using yardsticks::device_buffer;

template <class Prepare, class Work>
double best_of(const Prepare& prepare, const Work& work) {
    double best = 1e30;
    for (int round = 0; round < rounds; ++round) {
        prepare();
        CHECKED(cudaDeviceSynchronize());
        const auto start = std::chrono::steady_clock::now();
        work();
        CHECKED(cudaDeviceSynchronize());
        best =
            std::min(best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
}

__global__ void scatter(int count, const int* __restrict__ indices, const double* __restrict__ values, double* sums) {
    if (const int k = blockIdx.x * blockDim.x + threadIdx.x; k < count) atomicAdd(&sums[indices[k]], values[k]);
}

} // namespace

template <class Key>
double sort_with_cub(std::vector<Key>& keys, bool has_values) {
    const int count = static_cast<int>(keys.size());
    const std::vector<unsigned> zeros(has_values ? keys.size() : 1);
    device_buffer<Key> given(keys), first(keys), second(keys);
    device_buffer<unsigned> values(zeros), other_values(zeros);
    cub::DoubleBuffer<Key> both(first, second);
    cub::DoubleBuffer<unsigned> both_values(values, other_values);
    std::size_t bytes = 0;
    const auto sort = [&](void* spare) {
        CHECKED(has_values ? cub::DeviceRadixSort::SortPairs(spare, bytes, both, both_values, count)
                           : cub::DeviceRadixSort::SortKeys(spare, bytes, both, count));
    };
    sort(nullptr);
    device_buffer<char> spare{std::vector<char>(bytes)};
    const double best =
        best_of([&] { CHECKED(cudaMemcpy(both.Current(), given, keys.size() * sizeof(Key), cudaMemcpyDefault)); },
                [&] { sort(static_cast<char*>(spare)); });
    CHECKED(cudaMemcpy(keys.data(), both.Current(), keys.size() * sizeof(Key), cudaMemcpyDefault));
    return best;
}

template double sort_with_cub(std::vector<std::uint32_t>&, bool);
template double sort_with_cub(std::vector<std::uint64_t>&, bool);
template double sort_with_cub(std::vector<float>&, bool);
template double sort_with_cub(std::vector<double>&, bool);

double scatter_with_cuda_atomics(const std::vector<int>& indices, const std::vector<double>& values, int targets) {
    const int count = static_cast<int>(values.size());
    device_buffer<int> places(indices);
    device_buffer<double> amounts(values), sums{std::vector<double>(targets)};
    return best_of([] {}, [&] { scatter<<<(count + 255) / 256, 256>>>(count, places, amounts, sums); });
}

} // namespace algorithms
