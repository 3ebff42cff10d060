// Each workload as a plain CUDA kernel for each layout.
#include "../yardsticks/cuda_resources.cuh"
#include "plain_kernels.hpp"

#include <memory>
#include <numeric>

namespace layouts {
namespace {

using yardsticks::device_buffer;
constexpr int threads = 256;

template <int Block, workload Work>
__global__ void on_each_record(plain_records<Block> p, int count, const int* __restrict__ where,
                               double* __restrict__ out) {
    const int i = blockIdx.x * threads + threadIdx.x;
    if (i >= count) return;
    if constexpr (Work == workload::stream4)
        stream4(p.record(i), p.stride());
    else if constexpr (Work == workload::stream16)
        stream16(p.record(i), p.stride());
    else
        out[i] = sum_of_fields(p.record(where[i]), p.stride());
}

template <int Block>
contender on_records(const inputs& given) {
    const auto count = static_cast<int>(given.records.size());
    const auto data = std::make_shared<device_buffer<double>>(lay_out<Block>(given.records));
    const auto where = std::make_shared<device_buffer<int>>(given.where);
    const auto out = std::make_shared<device_buffer<double>>(count);
    const auto run = [=](workload work, int launches) {
        const plain_records<Block> p{*data, plain_records<Block>::pitch_for(count)};
        for (int launch = 0; launch < launches; ++launch) {
            const auto kernel = step_of(work, launch) == workload::stream4 ? on_each_record<Block, workload::stream4>
                                : work == workload::stream16               ? on_each_record<Block, workload::stream16>
                                                                           : on_each_record<Block, workload::gather>;
            kernel<<<(count + threads - 1) / threads, threads>>>(p, count, *where, *out);
        }
        CHECKED(cudaDeviceSynchronize());
    };
    const auto checksum = [=] {
        std::vector<double> sums(count);
        CHECKED(cudaMemcpy(sums.data(), *out, count * sizeof(double), cudaMemcpyDefault));
        return std::accumulate(sums.begin(), sums.end(), 0.0);
    };
    return {run, checksum};
}

constexpr int planes_per_block = 8;

/// A block is 64 x 4 points in k and j, and walks a few planes in i.
template <bool Together>
__global__ void sweep(const float* __restrict__ all, const float* __restrict__ p, float* __restrict__ next, long pitch,
                      int side, double* residual) {
    const int k = blockIdx.x * 64 + threadIdx.x % 64, j = blockIdx.y * 4 + threadIdx.x / 64;
    const int dj = 2 * side, di = dj * side, first = blockIdx.z * planes_per_block;
    float sum = 0;
    if (k >= 1 && k < dj - 1 && j >= 1 && j < side - 1)
        for (int i = max(first, 1); i < min(first + planes_per_block, side - 1); ++i)
            sum += relax<Together>(all, p, next, pitch, di, dj, i * di + j * dj + k);
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
    __shared__ float of_warp[threads / 32];
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x != 0) return;
    for (int warp = 1; warp < threads / 32; ++warp) sum += of_warp[warp];
    atomicAdd(residual, double{sum});
}

template <bool Together>
contender on_grid(int side) {
    const auto all = std::make_shared<device_buffer<float>>(himeno_arrays::initial(side, Together));
    const auto residual = std::make_shared<device_buffer<double>>(1);
    const long pitch = himeno_arrays::pitch_for(side);
    float* p = *all + himeno_arrays::p * pitch;
    float* next = p + pitch;
    const auto run = [=](workload, int launches) mutable {
        for (; launches > 0; --launches, std::swap(p, next)) {
            CHECKED(cudaMemsetAsync(*residual, 0, sizeof(double)));
            sweep<Together><<<dim3(2 * side / 64, side / 4, side / planes_per_block), threads>>>(*all, p, next, pitch,
                                                                                                 side, *residual);
        }
        CHECKED(cudaDeviceSynchronize());
    };
    const auto checksum = [=] {
        double value = 0;
        CHECKED(cudaMemcpy(&value, *residual, sizeof value, cudaMemcpyDefault));
        return value;
    };
    return {run, checksum};
}

} // namespace

contender plain_cuda(const inputs& given, layout arrangement, bool himeno) {
    if (himeno) return arrangement == layout::aos ? on_grid<true>(given.side) : on_grid<false>(given.side);
    if (arrangement == layout::aosoa) return on_records<gpu_block>(given);
    return arrangement == layout::aos ? on_records<1>(given) : on_records<0>(given);
}

} // namespace layouts
