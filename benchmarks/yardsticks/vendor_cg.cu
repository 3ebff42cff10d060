// Jacobi-preconditioned CG from cuSPARSE and cuBLAS: vendor_cg stencil27:160 bcsstk14.mtx
// The textbook form reads its scalars back in every iteration, as most programs do. The tuned form keeps them on the
// device and replays ten iterations as one graph.
#include <optional>

#include <cublas_v2.h>
#include <cusparse.h>

#include "cuda_resources.cuh"
#include "measure.hpp"
#include "sliced_ellpack.hpp"

namespace yardsticks {
namespace {

constexpr int block_size = 256;
constexpr int iterations_per_graph = 10;
constexpr std::size_t blas_workspace_bytes = 32 << 20;
constexpr double one = 1, zero = 0;

struct scalars {
    double rz, rz_next, pq, rr, alpha, minus_alpha;
};

__host__ __device__ void find_step_length(scalars& s) {
    s.rz = s.rz_next;
    s.alpha = s.rz / s.pq;
    s.minus_alpha = -s.alpha;
}

__global__ void step_length(scalars* s) { find_step_length(*s); }

__global__ void jacobi(int n, const double* inverse, const double* r, double* z) {
    if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) z[i] = inverse[i] * r[i];
}

__global__ void direction(int n, const double* z, double* p, const scalars* s) {
    if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) p[i] = z[i] + s->rz_next / s->rz * p[i];
}

class vendor_solver {
public:
    vendor_solver(const csr_matrix& a, cusparseSpMatDescr_t matrix)
        : a_(a), matrix_(matrix), n_(a.rows), blocks_((n_ + block_size - 1) / block_size), b_(times_ones(a)),
          inverse_diagonal_(inverse_diagonal(a)), x_(n_), r_(n_), z_(n_), p_(n_), q_(n_) {
        CHECKED(cudaStreamCreate(stream_.out()));
        CHECKED(cublasCreate(blas_.out()));
        CHECKED(cublasSetStream(blas_, stream_));
        CHECKED(cublasSetWorkspace(blas_, blas_workspace_, blas_workspace_bytes));
        CHECKED(cusparseCreate(sparse_.out()));
        CHECKED(cusparseSetStream(sparse_, stream_));
        CHECKED(cusparseCreateDnVec(p_vector_.out(), n_, p_, CUDA_R_64F));
        CHECKED(cusparseCreateDnVec(q_vector_.out(), n_, q_, CUDA_R_64F));
        std::size_t bytes = 0;
        CHECKED(with_product_arguments(cusparseSpMV_bufferSize, &bytes));
        CHECKED(with_product_arguments(cusparseSpMV_preprocess, product_workspace_.emplace(bytes)));
    }

    timing time_textbook(const char* variant) {
        return time(variant, 1, [&] { textbook_iteration(); });
    }

    timing time_tuned(const char* variant) {
        owned<cudaGraph_t, cudaGraphDestroy> graph;
        owned<cudaGraphExec_t, cudaGraphExecDestroy> iterations;
        scalars* const s = on_device_;
        CHECKED(cublasSetPointerMode(blas_, CUBLAS_POINTER_MODE_DEVICE));
        CHECKED(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed));
        for (int k = 0; k < iterations_per_graph; ++k) tuned_iteration(s);
        dot(r_, r_, &s->rr);
        CHECKED(cudaStreamEndCapture(stream_, graph.out()));
        CHECKED(cudaGraphInstantiate(iterations.out(), graph));
        return time(variant, iterations_per_graph, [&] {
            CHECKED(cudaGraphLaunch(iterations, stream_));
            CHECKED(cudaMemcpy(&on_host_, s, sizeof(scalars), cudaMemcpyDefault));
        });
    }

private:
    /// cuSPARSE's three calls for q = A p differ only in their last argument.
    template <class Call, class Last>
    cusparseStatus_t with_product_arguments(Call call, const Last& last) {
        return call(sparse_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_, p_vector_, &zero, q_vector_, CUDA_R_64F,
                    CUSPARSE_SPMV_ALG_DEFAULT, last);
    }

    void dot(const double* u, const double* v, double* result) { CHECKED(cublasDdot(blas_, n_, u, 1, v, 1, result)); }
    void axpy(const double* factor, const double* u, double* v) { CHECKED(cublasDaxpy(blas_, n_, factor, u, 1, v, 1)); }
    void precondition(double* z) { jacobi<<<blocks_, block_size, 0, stream_>>>(n_, inverse_diagonal_, r_, z); }

    // x = 0, r = b, p = r / diagonal
    void start() {
        CHECKED(cublasSetPointerMode(blas_, CUBLAS_POINTER_MODE_HOST));
        CHECKED(cudaMemsetAsync(x_, 0, n_ * sizeof(double), stream_));
        CHECKED(cublasDcopy(blas_, n_, b_, 1, r_, 1));
        precondition(p_);
        dot(r_, p_, &on_host_.rz_next);
        dot(r_, r_, &on_host_.rr);
        CHECKED(cudaMemcpy(on_device_, &on_host_, sizeof(scalars), cudaMemcpyDefault));
    }

    // q = A p, pq = p . q
    void multiply(scalars* s) {
        CHECKED(with_product_arguments(cusparseSpMV, *product_workspace_));
        dot(p_, q_, &s->pq);
    }

    // x += alpha p, r -= alpha q, z = r / diagonal, rz_next = r . z
    void step(scalars* s) {
        axpy(&s->alpha, p_, x_);
        axpy(&s->minus_alpha, q_, r_);
        precondition(z_);
        dot(r_, z_, &s->rz_next);
    }

    void textbook_iteration() {
        multiply(&on_host_);
        find_step_length(on_host_);
        step(&on_host_);
        const double beta = on_host_.rz_next / on_host_.rz;
        CHECKED(cublasDscal(blas_, n_, &beta, p_, 1));
        axpy(&one, z_, p_);
        dot(r_, r_, &on_host_.rr);
    }

    void tuned_iteration(scalars* s) {
        multiply(s);
        step_length<<<1, 1, 0, stream_>>>(s);
        step(s);
        direction<<<blocks_, block_size, 0, stream_>>>(n_, z_, p_, s);
    }

    /// `advance` does `stride` iterations and leaves r . r on the host.
    template <class Advance>
    timing time(const char* variant, int stride, Advance advance) {
        const auto solve = [&] {
            const double target = tolerance * tolerance * on_host_.rr;
            long done = 0;
            for (; on_host_.rr > target && done < iteration_limit(a_); done += stride) advance();
            CHECKED(cudaStreamSynchronize(stream_));
            return done;
        };
        timing best = best_of_three(variant, solve, [&] { start(); });
        std::vector<double> x(n_);
        CHECKED(cudaMemcpy(x.data(), x_, n_ * sizeof(double), cudaMemcpyDefault));
        require_solved(a_, x.data());
        return best;
    }

    const csr_matrix& a_;
    cusparseSpMatDescr_t matrix_;
    int n_, blocks_;
    device_buffer<double> b_, inverse_diagonal_, x_, r_, z_, p_, q_;
    scalars on_host_{};
    device_buffer<scalars> on_device_{1};
    device_buffer<char> blas_workspace_{blas_workspace_bytes};
    std::optional<device_buffer<char>> product_workspace_;
    owned<cudaStream_t, cudaStreamDestroy> stream_;
    owned<cublasHandle_t, cublasDestroy> blas_;
    owned<cusparseHandle_t, cusparseDestroy> sparse_;
    owned<cusparseDnVecDescr_t, cusparseDestroyDnVec> p_vector_, q_vector_;
};

using sparse_matrix = owned<cusparseSpMatDescr_t, cusparseDestroySpMat>;

timing time_csr(const csr_matrix& a, timing (vendor_solver::*form)(const char*), const char* variant) {
    const device_buffer<int> start(a.start), column(a.column);
    const device_buffer<double> value(a.value);
    sparse_matrix matrix;
    CHECKED(cusparseCreateCsr(matrix.out(), a.rows, a.rows, a.nonzeros(), start, column, value, CUSPARSE_INDEX_32I,
                              CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    return (vendor_solver(a, matrix).*form)(variant);
}

timing time_sliced_ellpack(const csr_matrix& a) {
    const sliced_ellpack sliced(a);
    const device_buffer<int> start(sliced.slice_start), column(sliced.column);
    const device_buffer<double> value(sliced.value);
    sparse_matrix matrix;
    CHECKED(cusparseCreateSlicedEll(matrix.out(), a.rows, a.rows, a.nonzeros(), sliced.slice_start.back(),
                                    sliced_ellpack::slice_rows, start, column, value, CUSPARSE_INDEX_32I,
                                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    return vendor_solver(a, matrix).time_tuned("tuned sliced ELLPACK");
}

std::vector<timing> measure_vendor(const std::string& /*name*/, const csr_matrix& a) {
    return {time_csr(a, &vendor_solver::time_textbook, "textbook"),
            time_csr(a, &vendor_solver::time_tuned, "tuned CSR"), time_sliced_ellpack(a)};
}

} // namespace
} // namespace yardsticks

int main(int argc, char** argv) { return yardsticks::measure_problems(argc, argv, yardsticks::measure_vendor); }
