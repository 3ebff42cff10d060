// Runs the kernel that its argument names, for test_program.py.
#include <orime/orime.hpp>

#include <cassert>
#include <cstdio>
#include <vector>

int main(int /*argc*/, char** argv) try {
    const std::string_view chosen = argv[1];
    std::vector<double> density(4, 0.5);
    const auto each = orime::loop(4);
    if (chosen == "print")
        each.run([&](std::size_t i) {
            if (i != 2) return;
            std::printf("%-4s|%5.2f|%d|%zu|%c|100%%\n", "%d", density[i], -static_cast<int>(i), i, 'x');
            orime::print("{} {}\n", density[i], i == 2);
            std::puts("\"done\"?\\");
        });
    if (chosen == "assert")
        each.run([&](std::size_t i) {
            assert(density[i] > 0 && i != 3); // The assertion.
            density[i] = 1;
        });
    if (chosen == "overrun")
        each.run([&](std::size_t i) {
            const auto neighbour = static_cast<std::size_t>(density[i] * 8);
            density[i] = density[neighbour]; // The overrun.
        });
    if (chosen == "double")
        each.run([&](std::size_t i) {
            const double old = density[i];
            density[i] = 2 * old; // The breakpoint.
        });
    orime::wait();
} catch (const orime::error& failure) {
    std::puts(failure.what());
    return 1;
}
