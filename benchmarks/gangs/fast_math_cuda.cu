// The plain kernels again, compiled with --use_fast_math.
#include "cuda_kernels.cuh"

namespace gangs {

contender fast_math_cuda(workload work, std::int64_t size) {
    switch (work) {
    case workload::matrix_product: return matrix_product(size);
    case workload::nbody: return nbody(size);
    case workload::histogram: return histogram(size);
    default: return {};
    }
}

} // namespace gangs
