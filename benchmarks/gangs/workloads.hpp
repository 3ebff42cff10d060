// The workloads of the gangs benchmark, their inputs, and what Orime and each peer provide for them.
#pragma once

#include "../harness/contender.hpp"
#include "../harness/inputs.hpp"

#include <vector>

namespace gangs {

using namespace harness;

enum class workload { matrix_product, nbody, histogram, scan_int, scan_float, scan_double, launch };

constexpr float softening = 0.01F;
constexpr int bins = 256;

/// Returns 0, 1 or 2. The scans add up digit - 1, so their sums stay small, and are exact in any order even in float.
template <class Word>
ON_ANY_DEVICE Word digit(Word index) {
    return scrambled(index) % 3U;
}

/// Returns numbers in [0, 1).
inline std::vector<float> random_floats(std::int64_t count, std::uint32_t first_index = 0) {
    std::vector<float> values(count);
    for (float& value : values) value = static_cast<float>(scrambled(first_index++) >> 8) / (1 << 24);
    return values;
}
inline std::vector<float> left_matrix(std::int64_t side) { return random_floats(side * side); }
inline std::vector<float> right_matrix(std::int64_t side) { return random_floats(side * side, 1U << 31); }
/// Returns x, y, z and the mass of each body.
inline std::vector<float> body_numbers(std::int64_t count) { return random_floats(4 * count); }

// The size is a matrix's side, or the number of bodies, of a histogram's 32-bit words, or of a scan's items.
contender plain_openmp(workload work, std::int64_t size);
contender plain_cuda(workload work, std::int64_t size);
contender fast_math_cuda(workload work, std::int64_t size);

/// Computes the pull of all bodies on the first `slice` of them, on the calling thread.
contender nbody_on_one_thread(std::int64_t bodies, std::int64_t slice);

} // namespace gangs
