// The bodies of the plain kernels, which OpenMP and CUDA share. They do not use Orime.
#pragma once

#include "workloads.hpp"

#ifdef __CUDACC__
#define PLAIN_INLINE __host__ __device__ inline
#else
#define PLAIN_INLINE [[gnu::always_inline]] inline
#endif

namespace layouts {

/// The records are stored in blocks of Block. A Block of 1 means AoS, and 0 means SoA.
template <int Block>
struct plain_records {
    double* data;
    long pitch; ///< The distance between the fields of SoA. It is padded to avoid conflicts in the cache.

    static long pitch_for(long count) { return count + 32; }

    /// Field k of a record is at [k * stride()].
    PLAIN_INLINE double* record(unsigned long i) const {
        if constexpr (Block == 0)
            return data + i;
        else
            return data + i / Block * Block * fields + i % Block;
    }
    PLAIN_INLINE long stride() const { return Block == 0 ? pitch : Block; }
};

template <int Block>
std::vector<double> lay_out(const std::vector<wide>& records) {
    const long pitch = plain_records<Block>::pitch_for(static_cast<long>(records.size()));
    std::vector<double> values(pitch * fields);
    const plain_records<Block> view{values.data(), pitch};
    for (std::size_t i = 0; i < records.size(); ++i)
        for (int k = 0; k < fields; ++k) view.record(i)[k * view.stride()] = records[i].f[k];
    return values;
}

PLAIN_INLINE void stream4(double* f, long stride) {
    const double first = f[0] + dt * f[5 * stride], second = f[9 * stride] + dt * f[13 * stride];
    f[0] = first;
    f[9 * stride] = second;
}

PLAIN_INLINE void stream16(double* f, long stride) {
    double old[fields];
    for (int k = 0; k < fields; ++k) old[k] = f[k * stride];
    for (int k = 0; k < fields; ++k) f[k * stride] = decay * old[k] + dt;
}

PLAIN_INLINE double sum_of_fields(const double* f, long stride) {
    double sum = 0;
    for (int k = 0; k < fields; ++k) sum += f[k * stride];
    return sum;
}

/// Himeno's arrays share one buffer. These are their offsets, counted in whole grids.
struct himeno_arrays {
    static constexpr int a = 0, b = 4, c = 7, source = 10, inside = 11, p = 12, next = 13, grids = 14;

    static long pitch_for(int side) { return 2L * side * side * side + 1056; }

    static std::vector<float> initial(int side, bool together) {
        const long pitch = pitch_for(side), points = 2L * side * side * side;
        std::vector<float> all(grids * pitch);
        for (long at = 0; at < points; ++at) {
            for (int m = 0; m < 4; ++m)
                all[a * pitch + (together ? 4 * at + m : m * pitch + at)] = m < 3 ? 1.0F : 1.0F / 6;
            for (int m = 0; m < 3; ++m) all[c * pitch + (together ? 3 * at + m : m * pitch + at)] = 1;
            const long i = at / (2L * side * side);
            all[inside * pitch + at] = 1;
            all[p * pitch + at] = all[next * pitch + at] =
                static_cast<float>(i * i) / static_cast<float>((side - 1) * (side - 1));
        }
        return all;
    }
};

/// Relaxes one point, and gives its squared change.
template <bool Together>
PLAIN_INLINE float relax(const float* __restrict all, const float* __restrict grid, float* __restrict next, long pitch,
                         long di, long dj, long at) {
    const long step = Together ? 1 : pitch;
    const float* a = all + himeno_arrays::a * pitch + (Together ? 4 * at : at);
    const float* b = all + himeno_arrays::b * pitch + (Together ? 3 * at : at);
    const float* c = all + himeno_arrays::c * pitch + (Together ? 3 * at : at);
    const float* p = grid + at;
    const float sum = a[0] * p[di] + a[step] * p[dj] + a[2 * step] * p[1] +
                      b[0] * (p[di + dj] - p[di - dj] - p[dj - di] + p[-di - dj]) +
                      b[step] * (p[dj + 1] - p[1 - dj] - p[dj - 1] + p[-dj - 1]) +
                      b[2 * step] * (p[di + 1] - p[1 - di] - p[di - 1] + p[-di - 1]) + c[0] * p[-di] +
                      c[step] * p[-dj] + c[2 * step] * p[-1] + all[himeno_arrays::source * pitch + at];
    const float change = (sum * a[3 * step] - p[0]) * all[himeno_arrays::inside * pitch + at];
    next[at] = p[0] + 0.8F * change;
    return change * change;
}

} // namespace layouts
