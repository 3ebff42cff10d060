// The README's first program, with traced kernels, so that it has the same compiler as its peers.
#include <orime/orime.hpp>

#include <iostream>
#include <vector>

int main() {
    std::vector<double> x(1000, 1.0), y(1000, 2.0);
    orime::loop(x.size()).with(0.5, x, y).run([](auto i, auto a, auto x, auto y) { y[i] += a * x[i]; });
    auto dot = orime::loop(x.size()).with(x, y).sum([](auto i, auto x, auto y) { return x[i] * y[i]; });
    std::cout << dot.get() << " on " << orime::device().name() << '\n';
}
