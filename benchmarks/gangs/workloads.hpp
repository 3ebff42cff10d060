// The workloads of the gangs benchmark, their inputs, and what Orime and each peer provide for them.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <vector>

#ifdef __CUDACC__
#define ON_ANY_DEVICE __host__ __device__
#else
#define ON_ANY_DEVICE
#endif

namespace gangs {

enum class workload { matrix_product, nbody, histogram, scan_int, scan_float, scan_double, launch };

constexpr float softening = 0.01F;
constexpr int bins = 256;

/// Random bits from a 32-bit index. Large inputs are made from these where they are used, which saves copying them.
template <class Word>
ON_ANY_DEVICE Word scrambled(Word index) {
    const Word once = (index ^ (index >> 15)) * 0x9E3779B1U;
    const Word twice = (once ^ (once >> 13)) * 0x85EBCA77U;
    return twice ^ (twice >> 16);
}

/// 0, 1 or 2. A scan adds up one less than these, so its sums stay small, and are exact in any order even in float.
template <class Word>
ON_ANY_DEVICE Word digit(Word index) {
    return scrambled(index) % 3U;
}

/// At least 0 and less than 1.
inline std::vector<float> random_floats(std::int64_t count, std::uint32_t first_index = 0) {
    std::vector<float> values(count);
    for (float& value : values) value = static_cast<float>(scrambled(first_index++) >> 8) / (1 << 24);
    return values;
}
inline std::vector<float> left_matrix(std::int64_t side) { return random_floats(side * side); }
inline std::vector<float> right_matrix(std::int64_t side) { return random_floats(side * side, 1U << 31); }
/// x, y, z and the mass of each.
inline std::vector<float> body_numbers(std::int64_t count) { return random_floats(4 * count); }

/// Stands for a result. Exact peers must have Orime's hash; fast maths need only come near its magnitude.
struct fingerprint {
    std::uint64_t hash = 0; ///< The sum of (2 k + 1) times the k-th value's bits, or a scan's k-th value as an integer.
    double magnitude = 0;   ///< The sum of the absolute values. Scans leave it 0.
};

template <class T>
fingerprint fingerprint_of(const T* values, std::int64_t count) {
    static_assert(sizeof(T) == sizeof(std::uint32_t));
    fingerprint result;
    for (std::int64_t k = 0; k < count; ++k) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, values + k, sizeof bits);
        result.hash += static_cast<std::uint64_t>(2 * k + 1) * bits;
        result.magnitude += std::abs(static_cast<double>(values[k]));
    }
    return result;
}

/// Empty where a peer lacks the workload.
struct contender {
    /// Does the work this many times, and waits.
    std::function<void(int launches)> run;
    std::function<fingerprint()> result;
};

// The size is a matrix's side, or the number of bodies, of a histogram's 32-bit words, or of a scan's items.
contender plain_openmp(workload work, std::int64_t size);
contender plain_cuda(workload work, std::int64_t size);
contender fast_math_cuda(workload work, std::int64_t size);

/// The pull of all bodies on the first `slice` of them, on the calling thread.
contender nbody_on_one_thread(std::int64_t bodies, std::int64_t slice);

} // namespace gangs
