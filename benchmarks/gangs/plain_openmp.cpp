// The peers on a CPU: each workload as one would write it in plain OpenMP, with Orime's order of operations.
#include "../harness/placed_memory.hpp"
#include "workloads.hpp"

#include <omp.h>

#include <algorithm>
#include <numeric>

namespace gangs {
namespace {

constexpr long tile = 32;
constexpr long rows_at_once = 8;
using square = float[tile][tile];

void load_tile(square& part, const float* m, long n, long top, long left) {
    if (top + tile <= n && left + tile <= n) {
        for (long y = 0; y < tile; ++y) std::memcpy(part[y], m + (top + y) * n + left, sizeof part[y]);
        return;
    }
    for (long y = 0; y < tile; ++y)
        for (long x = 0; x < tile; ++x) part[y][x] = top + y < n && left + x < n ? m[(top + y) * n + left + x] : 0;
}

/// A few rows of sums stay in vector registers for the whole tile.
void add_product(square& __restrict sums, const square& __restrict a, const square& __restrict b) {
    for (long y = 0; y < tile; y += rows_at_once) {
#pragma omp simd
        for (long x = 0; x < tile; ++x) {
            float column[rows_at_once];
            for (long r = 0; r < rows_at_once; ++r) column[r] = sums[y + r][x];
            for (long k = 0; k < tile; ++k)
                for (long r = 0; r < rows_at_once; ++r) column[r] = std::fma(a[y + r][k], b[k][x], column[r]);
            for (long r = 0; r < rows_at_once; ++r) sums[y + r][x] = column[r];
        }
    }
}

void multiply(const float* a, const float* b, float* c, long n) {
#pragma omp parallel for collapse(2)
    for (long top = 0; top < n; top += tile) {
        for (long left = 0; left < n; left += tile) {
            alignas(64) square a_tile, b_tile, sums = {};
            for (long first = 0; first < n; first += tile) {
                load_tile(a_tile, a, n, top, first);
                load_tile(b_tile, b, n, first, left);
                add_product(sums, a_tile, b_tile);
            }
            for (long y = 0; y < std::min(tile, n - top); ++y)
                std::copy_n(sums[y], std::min(tile, n - left), c + (top + y) * n + left);
        }
    }
}

contender matrix_product(long side) {
    const auto a = placed(left_matrix(side)), b = placed(right_matrix(side));
    const auto c = placed(std::vector<float>(side * side));
    return {repeated([=] { multiply(a.get(), b.get(), c.get(), side); }),
            [=] { return fingerprint_of(c.get(), side * side); }};
}

constexpr long bodies_at_once = 64;

/// Computes the pull of all n bodies on one block of bodies. A block fills a few vector registers.
void attract(const float* bodies, float* accelerations, long n, long first) {
    alignas(64) float own[3][bodies_at_once] = {}, sums[3][bodies_at_once] = {};
    const long count = std::min(bodies_at_once, n - first);
    for (long i = 0; i < count; ++i)
        for (long d = 0; d < 3; ++d) own[d][i] = bodies[4 * (first + i) + d];
    for (const float* other = bodies; other != bodies + 4 * n; other += 4) {
        const float x = other[0], y = other[1], z = other[2], mass = other[3];
#pragma omp simd
        for (long i = 0; i < bodies_at_once; ++i) {
            const float dx = x - own[0][i], dy = y - own[1][i], dz = z - own[2][i];
            const float squared = std::fma(dx, dx, std::fma(dy, dy, std::fma(dz, dz, softening)));
            const float pull = mass / (squared * std::sqrt(squared));
            sums[0][i] = std::fma(pull, dx, sums[0][i]);
            sums[1][i] = std::fma(pull, dy, sums[1][i]);
            sums[2][i] = std::fma(pull, dz, sums[2][i]);
        }
    }
    for (long i = 0; i < count; ++i)
        for (long d = 0; d < 3; ++d) accelerations[4 * (first + i) + d] = sums[d][i];
}

contender nbody(long count, long slice, bool in_parallel) {
    const auto bodies = placed(body_numbers(count)), accelerations = placed(std::vector<float>(4 * count));
    const auto launch = [=] {
#pragma omp parallel for if (in_parallel)
        for (long first = 0; first < slice; first += bodies_at_once)
            attract(bodies.get(), accelerations.get(), count, first);
    };
    return {repeated(launch), [=] { return fingerprint_of(accelerations.get(), 4 * slice); }};
}

void count_bytes(const std::uint32_t* words, long count, std::uint32_t* totals) {
    std::fill_n(totals, bins, 0);
#pragma omp parallel for reduction(+ : totals[ : bins])
    for (long i = 0; i < count; ++i) {
        const std::uint32_t word = words[i];
        for (int shift = 0; shift < 32; shift += 8) ++totals[(word >> shift) & 255];
    }
}

contender histogram(long count) {
    std::vector<std::uint32_t> values(count);
    for (std::uint32_t i = 0; i < count; ++i) values[i] = scrambled(i);
    const auto words = placed(values), totals = placed(std::vector<std::uint32_t>(bins));
    return {repeated([=] { count_bytes(words.get(), count, totals.get()); }),
            [=] { return fingerprint_of(totals.get(), bins); }};
}

/// Each thread sums a block, and scans it while it is still in the cache, so memory is read only once.
template <class T>
void exclusive_scan(const T* __restrict items, T* __restrict sums, long count) {
    constexpr long block = (256 << 10) / sizeof(T);
    std::vector<T> block_sums(2 * omp_get_max_threads());
#pragma omp parallel
    {
        const long threads = omp_get_num_threads(), own = omp_get_thread_num();
        T before_round = 0;
        for (long round = 0; round * threads * block < count; ++round) {
            const long first = (round * threads + own) * block, last = std::min(first + block, count);
            T sum = 0;
#pragma omp simd reduction(+ : sum)
            for (long i = first; i < last; ++i) sum += items[i];
            // Rounds alternate between two rows, so that one barrier is enough.
            T* row = block_sums.data() + round % 2 * threads;
            row[own] = sum;
#pragma omp barrier
            T running = std::accumulate(row, row + own, before_round);
            before_round = std::accumulate(row, row + threads, before_round);
#pragma omp simd reduction(inscan, + : running)
            for (long i = first; i < last; ++i) {
                sums[i] = running;
#pragma omp scan exclusive(running)
                running += items[i];
            }
        }
    }
}

template <class T>
contender scan(long count) {
    std::vector<T> values(count);
    for (std::uint32_t i = 0; i < count; ++i) values[i] = static_cast<T>(digit(i)) - 1;
    const auto items = placed(values), sums = placed(values);
    const auto result = [=] {
        fingerprint found;
        for (long k = 0; k < count; ++k) found.hash += (2 * k + 1) * static_cast<long>(sums.get()[k]);
        return found;
    };
    return {repeated([=] { exclusive_scan(items.get(), sums.get(), count); }), result};
}

} // namespace

contender plain_openmp(workload work, std::int64_t size) {
    switch (work) {
    case workload::matrix_product: return matrix_product(size);
    case workload::nbody: return nbody(size, size, true);
    case workload::histogram: return histogram(size);
    case workload::scan_int: return scan<int>(size);
    case workload::scan_float: return scan<float>(size);
    case workload::scan_double: return scan<double>(size);
    case workload::launch: break;
    }
    return {};
}

contender nbody_on_one_thread(std::int64_t bodies, std::int64_t slice) { return nbody(bodies, slice, false); }

} // namespace gangs
