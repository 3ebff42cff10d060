// Jacobi-preconditioned CG from cuSPARSE and cuBLAS. The textbook form reads its scalars back in every iteration, as
// most programs do. The tuned form keeps them on the device and replays ten iterations as one graph.
#pragma once

#include "vendor_products.cuh"

namespace yardsticks {

struct scalars {
    double rz, rz_next, pq, rr, alpha, minus_alpha;
};

__host__ __device__ inline void find_step_length(scalars& s) {
    s.rz = s.rz_next;
    s.alpha = s.rz / s.pq;
    s.minus_alpha = -s.alpha;
}

__global__ void step_length(scalars* s) { find_step_length(*s); }

__global__ void invert_diagonal(csr_pointers a, double* inverse) {
    const int i = thread_number();
    for (int k = 0; k < a.length(i); ++k)
        if (a.column[a.start[i] + k] == i) inverse[i] = 1 / a.value[a.start[i] + k];
}

__global__ void jacobi(int n, const double* inverse, const double* r, double* z) {
    if (const int i = thread_number(); i < n) z[i] = inverse[i] * r[i];
}

__global__ void direction(int n, const double* z, double* p, const scalars* s) {
    if (const int i = thread_number(); i < n) p[i] = z[i] + s->rz_next / s->rz * p[i];
}

enum class cg_form { textbook, tuned };

class vendor_solver {
public:
    static constexpr int iterations_per_graph = 10;

    vendor_solver(const vendor_handles& handles, const device_csr& a, const std::vector<double>& b,
                  const product_maker& make_product, cg_form form)
        : stream_(handles.stream), blas_(handles.blas), form_(form), n_(a.rows), b_(b), inverse_diagonal_(n_), x_(n_),
          r_(n_), z_(n_), p_(n_), q_(n_), product_(make_product({handles.sparse, a, p_, q_})) {
        invert_diagonal<<<blocks_for(n_), block_size>>>(a.pointers(), inverse_diagonal_);
        CHECKED(cudaGetLastError());
        if (form == cg_form::tuned) record_iterations();
    }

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

    /// Call this after start(). It returns the number of iterations.
    long iterate(long limit) {
        const double target = tolerance * tolerance * on_host_.rr;
        long done = 0;
        while (on_host_.rr > target && done < limit) done += form_ == cg_form::tuned ? replay() : textbook_iteration();
        CHECKED(cudaStreamSynchronize(stream_));
        return done;
    }

    void fetch(std::vector<double>& x) const {
        CHECKED(cudaMemcpy(x.data(), x_, n_ * sizeof(double), cudaMemcpyDefault));
    }

private:
    void dot(const double* u, const double* v, double* result) { CHECKED(cublasDdot(blas_, n_, u, 1, v, 1, result)); }
    void axpy(const double* factor, const double* u, double* v) { CHECKED(cublasDaxpy(blas_, n_, factor, u, 1, v, 1)); }
    void precondition(double* z) { jacobi<<<blocks_for(n_), block_size, 0, stream_>>>(n_, inverse_diagonal_, r_, z); }

    // q = A p, pq = p . q
    void multiply(scalars* s) {
        product_();
        dot(p_, q_, &s->pq);
    }

    // x += alpha p, r -= alpha q, z = r / diagonal, rz_next = r . z
    void step(scalars* s) {
        axpy(&s->alpha, p_, x_);
        axpy(&s->minus_alpha, q_, r_);
        precondition(z_);
        dot(r_, z_, &s->rz_next);
    }

    int textbook_iteration() {
        multiply(&on_host_);
        find_step_length(on_host_);
        step(&on_host_);
        const double beta = on_host_.rz_next / on_host_.rz;
        CHECKED(cublasDscal(blas_, n_, &beta, p_, 1));
        axpy(&one, z_, p_);
        dot(r_, r_, &on_host_.rr);
        return 1;
    }

    void tuned_iteration(scalars* s) {
        multiply(s);
        step_length<<<1, 1, 0, stream_>>>(s);
        step(s);
        direction<<<blocks_for(n_), block_size, 0, stream_>>>(n_, z_, p_, s);
    }

    void record_iterations() {
        owned<cudaGraph_t, cudaGraphDestroy> graph;
        scalars* const s = on_device_;
        CHECKED(cublasSetPointerMode(blas_, CUBLAS_POINTER_MODE_DEVICE));
        CHECKED(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed));
        try {
            for (int k = 0; k < iterations_per_graph; ++k) tuned_iteration(s);
            dot(r_, r_, &s->rr);
        } catch (...) {
            cudaStreamEndCapture(stream_, graph.out()); // Other variants will use the stream.
            throw;
        }
        CHECKED(cudaStreamEndCapture(stream_, graph.out()));
        CHECKED(cudaGraphInstantiate(iterations_.out(), graph));
    }

    int replay() {
        CHECKED(cudaGraphLaunch(iterations_, stream_));
        CHECKED(cudaMemcpy(&on_host_, on_device_, sizeof(scalars), cudaMemcpyDefault));
        return iterations_per_graph;
    }

    cudaStream_t stream_;
    cublasHandle_t blas_;
    cg_form form_;
    int n_;
    pooled_buffer<double> b_, inverse_diagonal_, x_, r_, z_, p_, q_;
    product product_;
    scalars on_host_{};
    pooled_buffer<scalars> on_device_{1};
    owned<cudaGraphExec_t, cudaGraphExecDestroy> iterations_;
};

} // namespace yardsticks
