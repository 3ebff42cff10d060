// The workloads in plain CUDA on NVIDIA's first GPU, with cuBLAS for the dot product.
#include "../yardsticks/cuda_resources.cuh"
#include "workloads.hpp"

#include <cublas_v2.h>
#include <cuda.h>
#include <dlfcn.h>

#include <memory>

namespace loops {
namespace {

using yardsticks::device_buffer;
using yardsticks::owned;

constexpr int threads = 256;

__device__ int thread_number() { return blockIdx.x * threads + threadIdx.x; }

__global__ void fill(int count, double* a, double* b, double* c) {
    if (const int i = thread_number(); i < count) a[i] = first_input(i + 1U), b[i] = second_input(i + 1U), c[i] = 0;
}

__global__ void copy(int count, const double* __restrict__ a, double* __restrict__ c) {
    if (const int i = thread_number(); i < count) c[i] = a[i];
}

__global__ void scale(int count, double s, const double* __restrict__ a, double* __restrict__ c) {
    if (const int i = thread_number(); i < count) c[i] = s * a[i];
}

__global__ void add(int count, const double* __restrict__ a, const double* __restrict__ b, double* __restrict__ c) {
    if (const int i = thread_number(); i < count) c[i] = a[i] + b[i];
}

__global__ void triad(int count, double s, const double* __restrict__ a, const double* __restrict__ b,
                      double* __restrict__ c) {
    if (const int i = thread_number(); i < count) c[i] = a[i] + s * b[i];
}

__global__ void sum_weighted(int count, const double* c, double* sum) {
    double own = 0;
    for (int i = thread_number(); i < count; i += gridDim.x * threads) own += c[i] * weight_at(i);
    atomicAdd(sum, own);
}

void finish() {
    CHECKED(cudaGetLastError());
    CHECKED(cudaDeviceSynchronize());
}

struct stream_arrays {
    int count, blocks;
    device_buffer<double> a, b, c;
    owned<cublasHandle_t, cublasDestroy> blas;

    explicit stream_arrays(int size) : count(size), blocks((size + threads - 1) / threads), a(size), b(size), c(size) {
        fill<<<blocks, threads>>>(count, a, b, c);
        finish();
    }

    void launch(stream kernel) {
        switch (kernel) {
        case stream::copy: copy<<<blocks, threads>>>(count, a, c); break;
        case stream::scale: scale<<<blocks, threads>>>(count, factor, a, c); break;
        case stream::add: add<<<blocks, threads>>>(count, a, b, c); break;
        case stream::triad: triad<<<blocks, threads>>>(count, factor, a, b, c); break;
        case stream::dot: CHECKED(cublasDdot(blas, count, a, 1, b, 1, c)); break;
        }
    }

    fingerprint result() const {
        double sum = 0;
        const device_buffer<double> total(std::vector<double>(1));
        sum_weighted<<<1024, threads>>>(count, c, total);
        finish();
        CHECKED(cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDefault));
        return fingerprint_of_sum(sum);
    }
};

/// The driver is loaded at run time, so that the program also starts on a machine without one.
void* driver_symbol(const char* name) {
    void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
    void* const symbol = driver == nullptr ? nullptr : dlsym(driver, name);
    if (symbol == nullptr) throw std::runtime_error(std::string("NVIDIA's driver has no ") + name);
    return symbol;
}
#define FROM_DRIVER(function) reinterpret_cast<decltype(&function)>(driver_symbol(#function))

/// Each sweep is one kernel and one copy. Non-negative doubles are ordered as their bits are, so an integer maximum
/// finds the residual. Two cells take turns to hold it, so that the kernel can clear the next one.
__global__ void relax(const double* __restrict__ u, double* __restrict__ next, unsigned long long* residuals,
                      int turn) {
    using jacobi::side;
    constexpr int warp = 32;
    const int at = thread_number(), i = at / side, j = at % side;
    double change = 0;
    if (i > 0 && i < side - 1 && j > 0 && j < side - 1) {
        const double mean = 0.25 * (u[at - side] + u[at + side] + u[at - 1] + u[at + 1]);
        next[at] = mean;
        change = fabs(mean - u[at]);
    }
    for (int distance = warp / 2; distance > 0; distance /= 2)
        change = fmax(change, __shfl_down_sync(~0U, change, distance));
    if (at % warp == 0) atomicMax(residuals + turn, static_cast<unsigned long long>(__double_as_longlong(change)));
    if (at == 0) residuals[1 - turn] = 0;
}

class jacobi_solver {
public:
    jacobi_solver() { CHECKED(cudaMallocHost(residual_.out(), sizeof(double))); }

    void solve() {
        CHECKED(cudaMemcpy(grids_[0], first_.data(), bytes, cudaMemcpyDefault));
        CHECKED(cudaMemset(residuals_, 0, 2 * sizeof(double)));
        sweeps_ = 0;
        do {
            const int turn = sweeps_++ % 2;
            relax<<<points / threads, threads>>>(grids_[turn], grids_[1 - turn], residuals_, turn);
            CHECKED(cudaMemcpy(residual_, residuals_ + turn, sizeof(double), cudaMemcpyDeviceToHost));
        } while (*residual_ >= jacobi::tolerance && sweeps_ < jacobi::most_sweeps);
        CHECKED(cudaGetLastError());
    }

    fingerprint outcome() const {
        std::vector<double> grid(points);
        CHECKED(cudaMemcpy(grid.data(), grids_[sweeps_ % 2], bytes, cudaMemcpyDefault));
        return jacobi::outcome(grid.data(), sweeps_);
    }

private:
    static constexpr int points = jacobi::side * jacobi::side;
    static constexpr std::size_t bytes = points * sizeof(double);
    static_assert(points % threads == 0);

    std::vector<double> first_ = jacobi::first_grid();
    device_buffer<double> grids_[2] = {device_buffer<double>(first_), device_buffer<double>(first_)};
    device_buffer<unsigned long long> residuals_{2};
    owned<double*, cudaFreeHost> residual_;
    int sweeps_ = 0;
};

} // namespace

contender cuda_stream(stream kernel, std::int64_t count) {
    const auto arrays = std::make_shared<stream_arrays>(static_cast<int>(count));
    if (kernel == stream::dot) {
        CHECKED(cublasCreate(arrays->blas.out()));
        CHECKED(cublasSetPointerMode(arrays->blas, CUBLAS_POINTER_MODE_DEVICE));
    }
    return {repeated([=] { arrays->launch(kernel); }, finish), [=] { return arrays->result(); }};
}

contender cuda_launch() {
    const auto arrays = std::make_shared<stream_arrays>(1);
    const auto queue = std::make_shared<owned<cudaStream_t, cudaStreamDestroy>>();
    CHECKED(cudaStreamCreateWithFlags(queue->out(), cudaStreamNonBlocking));
    cudaFunction_t function = nullptr;
    CHECKED(cudaGetFuncBySymbol(&function, reinterpret_cast<const void*>(add)));
    const auto run = [=, launch = FROM_DRIVER(cuLaunchKernel)](int launches) {
        double *a = arrays->a, *b = arrays->b, *c = arrays->c;
        void* arguments[] = {&arrays->count, &a, &b, &c};
        for (; launches > 0; --launches)
            CHECKED(launch(function, 1, 1, 1, threads, 1, 1, 0, *queue, arguments, nullptr));
        CHECKED(cudaStreamSynchronize(*queue));
    };
    return {run, [=] { return arrays->result(); }};
}

contender without_cuda_context(contender ours) {
    ours.run = [run = ours.run, get = FROM_DRIVER(cuCtxGetCurrent), set = FROM_DRIVER(cuCtxSetCurrent)](int launches) {
        CUcontext current = nullptr;
        CHECKED(get(&current));
        CHECKED(set(nullptr));
        run(launches);
        CHECKED(set(current));
    };
    return ours;
}

contender cuda_jacobi() {
    const auto solver = std::make_shared<jacobi_solver>();
    return {repeated([=] { solver->solve(); }), [=] { return solver->outcome(); }};
}

} // namespace loops
