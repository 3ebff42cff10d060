// The vendor's CG gets what a careful user would give it: warm handles, pooled memory, and a choice of uploads.
#pragma once

#include <cstdint>

#define DISABLE_CUSPARSE_DEPRECATED // Some versions deprecate bsrmv without offering a replacement.
#include <cublas_v2.h>
#include <cusparse.h>

#include "cuda_resources.cuh"

namespace yardsticks {

inline constexpr int block_size = 256;

inline int blocks_for(int threads) { return (threads + block_size - 1) / block_size; }

__device__ inline int thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

inline cudaError_t return_to_pool(void* memory) { return cudaFreeAsync(memory, cudaStreamLegacy); }

/// The memory is allocated and filled on the default stream, which synchronises with the handles' stream.
template <class T>
class pooled_buffer : public owned<T*, return_to_pool> {
public:
    explicit pooled_buffer(std::size_t count) {
        CHECKED(cudaMallocAsync(this->out(), std::max<std::size_t>(count, 1) * sizeof(T), cudaStreamLegacy));
    }
    explicit pooled_buffer(const std::vector<T>& values) : pooled_buffer(values.size()) {
        CHECKED(cudaMemcpyAsync(get(), values.data(), values.size() * sizeof(T), cudaMemcpyDefault, cudaStreamLegacy));
    }

    T* get() const { return *this; }
};

/// Pins the user's vector where it is. That takes time, but the copy is then several times as fast.
class pinned_in_place : owned<void*, cudaHostUnregister> {
public:
    template <class T>
    explicit pinned_in_place(const std::vector<T>& values) {
        void* const memory = const_cast<T*>(values.data());
        CHECKED(cudaHostRegister(memory, values.size() * sizeof(T), cudaHostRegisterDefault));
        *out() = memory;
    }
};

struct vendor_handles {
    static constexpr std::size_t blas_workspace_bytes = 32 << 20;

    device_buffer<char> blas_workspace{blas_workspace_bytes};
    owned<cudaStream_t, cudaStreamDestroy> stream;
    owned<cublasHandle_t, cublasDestroy> blas;
    owned<cusparseHandle_t, cusparseDestroy> sparse;

    vendor_handles() {
        CHECKED(cudaStreamCreate(stream.out()));
        CHECKED(cublasCreate(blas.out()));
        CHECKED(cublasSetStream(blas, stream));
        CHECKED(cublasSetWorkspace(blas, blas_workspace, blas_workspace_bytes));
        CHECKED(cusparseCreate(sparse.out()));
        CHECKED(cusparseSetStream(sparse, stream));
        cudaMemPool_t pool = nullptr;
        std::uint64_t kept_bytes = UINT64_MAX;
        CHECKED(cudaDeviceGetDefaultMemPool(&pool, 0));
        CHECKED(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
    }
};

} // namespace yardsticks
