// The peers on NVIDIA's first GPU: the plain kernels with exact division and square root, and CUB's scan.
#include "cuda_kernels.cuh"

#include <cub/device/device_scan.cuh>

namespace gangs {
namespace {

template <class T>
__global__ void make_items(T* items, unsigned count) {
    const unsigned i = blockIdx.x * threads + threadIdx.x;
    if (i < count) items[i] = static_cast<T>(digit(i)) - 1;
}

template <class T>
__global__ void hash_sums(const T* sums, long long count, unsigned long long* hash) {
    unsigned long long own = 0;
    for (long long k = blockIdx.x * threads + threadIdx.x; k < count; k += gridDim.x * threads)
        own += static_cast<unsigned long long>((2 * k + 1) * static_cast<long long>(sums[k]));
    atomicAdd(hash, own);
}

template <class T>
contender scan(std::int64_t size) {
    const auto count = static_cast<int>(size);
    const auto items = std::make_shared<buffer<T>>(count), sums = std::make_shared<buffer<T>>(count);
    const T* const in = *items;
    T* const out = *sums;
    make_items<T><<<blocks_for(count, threads), threads>>>(*items, count);
    CHECKED(cudaGetLastError());
    std::size_t bytes = 0;
    CHECKED(cub::DeviceScan::ExclusiveSum(nullptr, bytes, in, out, count));
    const auto scratch = std::make_shared<buffer<char>>(bytes);

    const auto launch = [items, sums, scratch, bytes, in, out, count] {
        std::size_t available = bytes;
        CHECKED(cub::DeviceScan::ExclusiveSum(static_cast<char*>(*scratch), available, in, out, count));
    };
    const auto result = [sums, count] {
        const buffer<unsigned long long> hash(std::vector<unsigned long long>(1));
        hash_sums<T><<<1024, threads>>>(*sums, count, hash);
        CHECKED(cudaGetLastError());
        fingerprint found;
        CHECKED(cudaMemcpy(&found.hash, hash, sizeof found.hash, cudaMemcpyDeviceToHost));
        return found;
    };
    return {synchronised(launch), result};
}

__global__ void set_flag(int* flag) { *flag = 1; }

contender launch_alone() {
    const auto flag = std::make_shared<buffer<int>>(std::vector<int>(1));
    return {synchronised([=] { set_flag<<<1, 1>>>(*flag); }), fetched(flag, 1)};
}

} // namespace

contender plain_cuda(workload work, std::int64_t size) {
    switch (work) {
    case workload::matrix_product: return matrix_product(size);
    case workload::nbody: return nbody(size);
    case workload::histogram: return histogram(size);
    case workload::scan_int: return scan<int>(size);
    case workload::scan_float: return scan<float>(size);
    case workload::scan_double: return scan<double>(size);
    case workload::launch: break;
    }
    return launch_alone();
}

} // namespace gangs
