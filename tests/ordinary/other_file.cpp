// Holds functions that the kernels of another file call.
#include "tests/ordinary/other_file.hpp"

#include <cmath>

namespace ordinary_test {
namespace {

constexpr double weights[] = {0.5, -1.25, 3, 7};

double term(double x, int k) { return weights[k % 4] * std::sqrt(std::abs(x) + k); }

} // namespace

double gain_elsewhere = 2;

double defined_elsewhere(double x, int order) {
    double sum = 0;
    for (int k = 0; k < order; ++k) sum += term(x, k);
    return gain_elsewhere * sum;
}

void remote::clear(int i) const { values[i] = 0; }

} // namespace ordinary_test
