// The first four workloads in plain CUDA on NVIDIA's first GPU, with cuBLAS for the dot product.
#include "../yardsticks/cuda_resources.cuh"
#include "workloads.hpp"

#include <cublas_v2.h>

#include <memory>

namespace ordinary {
namespace {

using yardsticks::device_buffer;

constexpr int threads = 256;

__global__ void triad(int count, const double* __restrict__ a, const double* __restrict__ b, double* __restrict__ c) {
    if (const int i = blockIdx.x * threads + threadIdx.x; i < count) c[i] = a[i] + factor * b[i];
}

__global__ void stencil(int n, const double* __restrict__ a, double* __restrict__ c) {
    const int k = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y + 1,
              i = blockIdx.z + 1;
    if (k < 1 || k >= n - 1 || j >= n - 1) return;
    const int at = (i * n + j) * n + k;
    c[at] = 6 * a[at] - a[at - 1] - a[at + 1] - a[at - n] - a[at + n] - a[at - n * n] - a[at + n * n];
}

__global__ void product(int count, const int* __restrict__ starts, const int* __restrict__ columns,
                        const double* __restrict__ values, const double* __restrict__ a, double* __restrict__ c) {
    const int i = blockIdx.x * threads + threadIdx.x;
    if (i >= count) return;
    double sum = 0;
    for (int k = starts[i]; k < starts[i + 1]; ++k) sum += values[k] * a[columns[k]];
    c[i] = sum;
}

struct cuda_arrays {
    explicit cuda_arrays(const problem& given)
        : kind(given.kind), side(given.side), count(given.count), a(given.a), b(given.b),
          c(std::vector<double>(given.count)), values(given.values), starts(given.starts), columns(given.columns) {
        CHECKED(cublasCreate(blas.out()));
        CHECKED(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
    }

    void launch() {
        const int blocks = (count + threads - 1) / threads;
        if (kind == workload::triad) triad<<<blocks, threads>>>(count, a, b, c);
        if (kind == workload::dot) CHECKED(cublasDdot(blas, count, a, 1, b, 1, c));
        if (kind == workload::stencil)
            stencil<<<dim3((side + 63) / 64, (side + 1) / 4, side - 2), dim3(64, 4)>>>(side, a, c);
        if (kind == workload::product) product<<<blocks, threads>>>(count, starts, columns, values, a, c);
    }

    fingerprint result() const {
        std::vector<double> found(kind == workload::dot ? 1 : count);
        CHECKED(cudaMemcpy(found.data(), c, found.size() * sizeof(double), cudaMemcpyDefault));
        return fingerprint_of(found.data(), static_cast<std::int64_t>(found.size()));
    }

    workload kind;
    int side, count;
    device_buffer<double> a, b, c, values;
    device_buffer<int> starts, columns;
    yardsticks::owned<cublasHandle_t, cublasDestroy> blas;
};

} // namespace

contender in_plain_cuda(const problem& given) {
    const auto data = std::make_shared<cuda_arrays>(given);
    return {repeated([=] { data->launch(); }, [] { CHECKED(cudaDeviceSynchronize()); }),
            [=] { return data->result(); }};
}

} // namespace ordinary
