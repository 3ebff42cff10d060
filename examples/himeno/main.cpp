// example_himeno [XS|S|M|L|XL [SWEEPS]]: checks three sweeps against serial code, and then times a hundred.
#include "serial.hpp"

#include <chrono>
#include <cmath>
#include <iostream>
#include <sstream>

// The one line to change. Try orime::order<1, 2, 3, 0>, which keeps the coefficients of a point together.
using layout = orime::automatic;

int main(int argc, char** argv) {
    const char* name = argc > 1 ? argv[1] : "XS";
    const std::optional<himeno::grid> size = himeno::grid_called(name);
    int timed_sweeps = 0;
    std::istringstream sweeps(argc > 2 ? argv[2] : "100");
    const bool is_count = sweeps >> timed_sweeps && sweeps.eof() && timed_sweeps > 0;
    if (argc > 3 || !size || !is_count) {
        std::cerr << "usage: example_himeno [XS|S|M|L|XL [SWEEPS]]\n";
        return 2;
    }
    const orime::device device;
    himeno::problem<layout> problem(*size);

    constexpr int checked_sweeps = 3;
    const himeno::serial_result expected = himeno::sweep_serially(problem, checked_sweeps);
    orime::scalar<float> residual;
    for (int k = 0; k < checked_sweeps; ++k) residual = problem.sweep(device);
    const bool agrees = std::ranges::equal(problem.p.read(), expected.pressure) &&
                        std::abs(residual.get() - expected.residual) < 1e-5 * expected.residual;
    std::cout << "after " << checked_sweeps << " sweeps, the residual is " << residual.get() << ", and the pressure "
              << (agrees ? "has the bits of" : "DIFFERS from") << " the serial code's\n";

    const auto start = std::chrono::steady_clock::now();
    for (int k = 0; k < timed_sweeps; ++k) residual = problem.sweep(device);
    const float last = residual.get();
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    const orime::layout_report chosen = orime::layout_of(problem.a);
    std::cout << "size " << name << " on " << device.name() << ": "
              << timed_sweeps * problem.size.flops_per_sweep() / time.count() / 1e9 << " GFLOPS, residual " << last
              << "\nlayout " << chosen.name << ": " << chosen.reason << '\n';
    return agrees ? 0 : 1;
}
