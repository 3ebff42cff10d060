// The first program, for a CPU alone.
#include <iostream>
#include <vector>

int main() {
    std::vector<double> x(1000, 1.0), y(1000, 2.0);
    double dot = 0;
#pragma omp parallel for
    for (std::size_t i = 0; i < x.size(); ++i) y[i] += 0.5 * x[i];
#pragma omp parallel for reduction(+ : dot)
    for (std::size_t i = 0; i < x.size(); ++i) dot += x[i] * y[i];
    std::cout << dot << '\n';
}
