// What the random ordinary kernels read and write.
#pragma once

#include <orime/orime.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace random_ordinary {

inline constexpr int n = 61;
inline constexpr int row_length = 4;

struct body {
    double mass;
    float v[3];
    short tag;
    unsigned char kind;
    long id;

    [[nodiscard]] double momentum(unsigned axis) const { return mass * v[axis % 3]; }
    void kick(float by) { v[kind % 3] += by; }
};

struct inputs {
    std::vector<double> doubles;
    std::vector<float> floats;
    std::vector<int> ints;
    std::vector<signed char> bytes;
    std::vector<body> bodies;
    std::array<unsigned short, 7> table;
    body first;
    double gain;
    int level;
};

/// Iteration i owns element i of each, or row i.
struct outputs {
    std::vector<unsigned long> hashes;
    std::vector<double> rows;
    std::vector<body> bodies;
};

extern unsigned global_mask;
inline constexpr float constants[] = {0.5F, -3, 1e-3F, 17, 2.25F};

/// A NaN's sign and payload are not promised.
inline unsigned long bits_of(double x) { return std::isnan(x) ? 1 : std::bit_cast<unsigned long>(x); }
inline int truncated(double x) { return x > -1e6 && x < 1e6 ? static_cast<int>(x) : 7; }

/// A null device stands for a plain loop.
template <class Kernel>
void run(const orime::device* where, const inputs& in, const Kernel& kernel) {
    if (where != nullptr) return orime::loop(n).on(*where).with(std::span(in.floats)).run(kernel);
    for (int i = 0; i < n; ++i) kernel(i);
}

struct random_case {
    int seed;
    void (*function)(const orime::device* where, const inputs& in, outputs& out);
};
extern const std::vector<random_case> cases;

} // namespace random_ordinary
