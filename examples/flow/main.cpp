// example_flow [CELLS [PICTURE.pgm]]: checks the solver on Sod's shock tube, or draws the meeting of four shocks.
#include "../picture.hpp"
#include "solver.hpp"

#include <iostream>

namespace {

flow::gas shock_tube(double x, double /*y*/) {
    return x < 0.5 ? flow::from_primitives(1, 0, 0, 1) : flow::from_primitives(0.125, 0, 0, 0.1);
}

/// Returns the largest relative error between the rarefaction and the shock, where the exact solution is constant.
double error_in_shock_tube(int n, bool along_x) {
    flow::solver tube(n, along_x ? shock_tube : +[](double x, double y) { return shock_tube(y, x); });
    tube.run_for(0.2);
    double worst = 0;
    for (const auto& [place, density] : {std::pair(0.58, 0.42632), std::pair(0.77, 0.26557)}) {
        const int k = static_cast<int>(place * n);
        const flow::gas found = along_x ? tube.cells()(n / 2, k) : tube.cells()(k, n / 2);
        const double speed = (along_x ? found.momentum_x : found.momentum_y) / found.density;
        for (const double ratio : {found.density / density, speed / 0.92745, flow::pressure(found) / 0.30313})
            if (!(std::abs(ratio - 1) <= worst)) worst = std::abs(ratio - 1);
    }
    return worst;
}

} // namespace

int main(int argc, char** argv) try {
    const int n = argc > 1 ? std::stoi(argv[1]) : 128;
    if (n < 1) throw std::invalid_argument("the number of cells must be positive");
    if (argc > 2) {
        flow::solver square(n, flow::four_shocks);
        square.run_for(0.8);
        const auto cells = square.cells();
        save_picture(argv[2], n, n, [&](int row, int column) { return cells(n - 1 - row, column).density / 1.8; });
        return 0;
    }
    const double along_x = error_in_shock_tube(n, true), along_y = error_in_shock_tube(n, false);
    std::cout << "Sod's shock tube on " << orime::device().name() << ": errors of " << 100 * along_x << "% along x and "
              << 100 * along_y << "% along y\n";
    return along_x < 1.0 / n && along_y < 1.0 / n ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
