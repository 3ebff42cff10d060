// The peers of Orime's algorithms. Each returns its best milliseconds, with the data already where it works.
#pragma once

#include <cstdint>
#include <vector>

namespace algorithms {

inline constexpr int rounds = 5;

/// These two leave the keys sorted. With `has_values`, a 32-bit value moves with each key.
template <class Key>
double sort_with_cub(std::vector<Key>& keys, bool has_values);
template <class Key>
double sort_with_parallel_policy(std::vector<Key>& keys);

double scatter_with_cuda_atomics(const std::vector<int>& indices, const std::vector<double>& values, int targets);
double scatter_with_openmp_atomics(const std::vector<int>& indices, const std::vector<double>& values, int targets);

} // namespace algorithms
