// The examples' algorithms in plain CUDA. Two files compile this with different flags, so its names are local to each.
#pragma once

#include "../yardsticks/cuda_resources.cuh"
#include "workloads.hpp"

#include <memory>

namespace gangs {
namespace {

template <class T>
using buffer = yardsticks::device_buffer<T>;

constexpr int threads = 256;
constexpr int tile = 32;
constexpr int rows_per_thread = 4;
constexpr int words_per_block = 1 << 16;

unsigned blocks_for(std::int64_t count, int per_block) {
    return static_cast<unsigned>((count + per_block - 1) / per_block);
}

template <class Launch>
std::function<void(int)> synchronised(Launch launch) {
    return repeated(launch, [] {
        CHECKED(cudaGetLastError());
        CHECKED(cudaDeviceSynchronize());
    });
}

template <class T>
std::function<fingerprint()> fetched(std::shared_ptr<buffer<T>> values, std::int64_t count) {
    return [values, count] {
        std::vector<T> on_host(count);
        CHECKED(cudaMemcpy(on_host.data(), *values, count * sizeof(T), cudaMemcpyDeviceToHost));
        return fingerprint_of(on_host.data(), count);
    };
}

__global__ void __launch_bounds__(tile* tile / rows_per_thread)
    multiply(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int n) {
    __shared__ float a_tile[tile][tile], b_tile[tile][tile];
    const int x = threadIdx.x, y = threadIdx.y * rows_per_thread;
    const int i = blockIdx.y * tile + y, j = blockIdx.x * tile + x;
    float sums[rows_per_thread] = {};
    for (int first = 0; first < n; first += tile) {
#pragma unroll
        for (int r = 0; r < rows_per_thread; ++r) {
            a_tile[y + r][x] = i + r < n && first + x < n ? a[(i + r) * n + first + x] : 0;
            b_tile[y + r][x] = first + y + r < n && j < n ? b[(first + y + r) * n + j] : 0;
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < tile; ++k)
            for (int r = 0; r < rows_per_thread; ++r) sums[r] = fmaf(a_tile[y + r][k], b_tile[k][x], sums[r]);
        __syncthreads();
    }
    for (int r = 0; r < rows_per_thread; ++r)
        if (i + r < n && j < n) c[(i + r) * n + j] = sums[r];
}

contender matrix_product(std::int64_t side) {
    const auto a = std::make_shared<buffer<float>>(left_matrix(side));
    const auto b = std::make_shared<buffer<float>>(right_matrix(side));
    const auto c = std::make_shared<buffer<float>>(side * side);
    const dim3 grid(blocks_for(side, tile), blocks_for(side, tile)), block(tile, tile / rows_per_thread);
    return {synchronised([=] { multiply<<<grid, block>>>(*a, *b, *c, static_cast<int>(side)); }),
            fetched(c, side * side)};
}

__global__ void __launch_bounds__(threads)
    attract(const float4* __restrict__ bodies, float4* __restrict__ accelerations, int n) {
    __shared__ float4 others[threads];
    const int lane = threadIdx.x, i = blockIdx.x * threads + lane;
    const float4 own = i < n ? bodies[i] : float4{};
    float4 sum{};
    for (int first = 0; first < n; first += threads) {
        others[lane] = first + lane < n ? bodies[first + lane] : float4{};
        __syncthreads();
#pragma unroll 8
        for (int k = 0; k < threads; ++k) {
            const float4 other = others[k];
            const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            const float squared = fmaf(dx, dx, fmaf(dy, dy, fmaf(dz, dz, softening)));
            const float pull = other.w / (squared * sqrtf(squared));
            sum.x = fmaf(pull, dx, sum.x);
            sum.y = fmaf(pull, dy, sum.y);
            sum.z = fmaf(pull, dz, sum.z);
        }
        __syncthreads();
    }
    if (i < n) accelerations[i] = sum;
}

contender nbody(std::int64_t count) {
    const auto bodies = std::make_shared<buffer<float>>(body_numbers(count));
    const auto accelerations = std::make_shared<buffer<float>>(4 * count);
    const auto launch = [=] {
        const auto in_fours = [](float* numbers) { return reinterpret_cast<float4*>(numbers); };
        attract<<<blocks_for(count, threads), threads>>>(in_fours(*bodies), in_fours(*accelerations),
                                                         static_cast<int>(count));
    };
    return {synchronised(launch), fetched(accelerations, 4 * count)};
}

__global__ void make_words(unsigned* words, unsigned count) {
    const unsigned i = blockIdx.x * threads + threadIdx.x;
    if (i < count) words[i] = scrambled(i);
}

__global__ void __launch_bounds__(bins)
    count_bytes(const unsigned* __restrict__ words, unsigned* __restrict__ totals, int count) {
    __shared__ unsigned counts[bins];
    counts[threadIdx.x] = 0;
    __syncthreads();
    const int first = blockIdx.x * words_per_block, last = min(first + words_per_block, count);
#pragma unroll 4
    for (int i = first + threadIdx.x; i < last; i += bins) {
        const unsigned word = words[i];
        for (int shift = 0; shift < 32; shift += 8) atomicAdd(&counts[(word >> shift) & 255], 1U);
    }
    __syncthreads();
    atomicAdd(&totals[threadIdx.x], counts[threadIdx.x]);
}

contender histogram(std::int64_t count) {
    const auto words = std::make_shared<buffer<unsigned>>(count);
    const auto totals = std::make_shared<buffer<unsigned>>(bins);
    make_words<<<blocks_for(count, threads), threads>>>(*words, static_cast<unsigned>(count));
    CHECKED(cudaGetLastError());
    const auto launch = [=] {
        CHECKED(cudaMemsetAsync(*totals, 0, bins * sizeof(unsigned)));
        count_bytes<<<blocks_for(count, words_per_block), bins>>>(*words, *totals, static_cast<int>(count));
    };
    return {synchronised(launch), fetched(totals, bins)};
}

} // namespace
} // namespace gangs
