// Each workload as a plain OpenMP loop for each layout.
#include "../harness/placed_memory.hpp"
#include "plain_kernels.hpp"

#include <numeric>

namespace layouts {
namespace {

using harness::placed;

template <int Block, class Update>
void stream(plain_records<Block> p, long count, Update update) {
    if constexpr (Block > 1) {
#pragma omp parallel for
        for (long first = 0; first < count; first += Block) {
#pragma omp simd
            for (int lane = 0; lane < Block; ++lane) update(p.data + first * fields + lane, Block);
        }
    } else {
#pragma omp parallel for simd firstprivate(p)
        for (long i = 0; i < count; ++i) update(p.record(i), p.stride());
    }
}

template <int Block>
contender on_records(const inputs& given) {
    const auto count = static_cast<long>(given.records.size());
    const auto out = placed(std::vector<double>(count));
    const auto run = [count, out, data = placed(lay_out<Block>(given.records)),
                      where = placed(given.where)](workload work, int launches) {
        const plain_records<Block> p{data.get(), plain_records<Block>::pitch_for(count)};
        for (int launch = 0; launch < launches; ++launch) {
            if (step_of(work, launch) == workload::stream4) {
                stream(p, count, [](double* f, long stride) { stream4(f, stride); });
            } else if (work == workload::stream16) {
                stream(p, count, [](double* f, long stride) { stream16(f, stride); });
            } else {
                double* sums = out.get();
                const int* from = where.get();
#pragma omp parallel for firstprivate(p)
                for (long i = 0; i < count; ++i) sums[i] = sum_of_fields(p.record(from[i]), p.stride());
            }
        }
    };
    return {run, [=] { return std::accumulate(out.get(), out.get() + count, 0.0); }};
}

template <bool Together>
float sweep(const float* all, const float* p, float* next, int side) {
    const long pitch = himeno_arrays::pitch_for(side), dj = 2L * side, di = dj * side;
    double residual = 0;
#pragma omp parallel for collapse(2) reduction(+ : residual)
    for (long i = 1; i < side - 1; ++i) {
        for (long j = 1; j < side - 1; ++j) {
            float in_row = 0;
#pragma omp simd reduction(+ : in_row)
            for (long k = 1; k < dj - 1; ++k)
                in_row += relax<Together>(all, p, next, pitch, di, dj, i * di + j * dj + k);
            residual += in_row;
        }
    }
    return static_cast<float>(residual);
}

template <bool Together>
contender on_grid(int side) {
    const auto all = placed(himeno_arrays::initial(side, Together));
    const auto residual = std::make_shared<float>();
    float* p = all.get() + himeno_arrays::p * himeno_arrays::pitch_for(side);
    float* next = p + himeno_arrays::pitch_for(side);
    const auto run = [=](workload, int launches) mutable {
        for (; launches > 0; --launches, std::swap(p, next)) *residual = sweep<Together>(all.get(), p, next, side);
    };
    return {run, [=] { return *residual; }};
}

} // namespace

contender plain_openmp(const inputs& given, layout arrangement, bool himeno) {
    if (himeno) return arrangement == layout::aos ? on_grid<true>(given.side) : on_grid<false>(given.side);
    if (arrangement == layout::aosoa) return on_records<cpu_block>(given);
    return arrangement == layout::aos ? on_records<1>(given) : on_records<0>(given);
}

} // namespace layouts
