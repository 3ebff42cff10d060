#include <orime/loop.hpp>

#include <vector>

double force(double x);

double total_force() {
    std::vector<double> x(POINTS);
#pragma omp parallel for
    for (int i = 0; i < POINTS; ++i) x[i] = 1;
    return orime::loop(POINTS).sum([&](int i) { return force(x[i]); }).get();
}
