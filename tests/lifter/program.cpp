// Runs the kernel that its argument names, for test_program.py.
#include <orime/orime.hpp>

#include <cassert>
#include <cstdio>
#include <span>
#include <vector>

struct shift {
    std::span<double> source;
    std::span<double> target;

    void operator()(std::size_t i) const { target[i] = source[i] + 1; }
};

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
    if (chosen == "streams")
        each.run([&](std::size_t i) {
            const auto report = [&](std::FILE* stream, int level) { std::fprintf(stream, "%s %d\n", "level", level); };
            if (i == 1) report(stdout, 1);
            if (i == 2) report(stderr, static_cast<int>(4 * density[i]));
        });
    if (chosen == "names") {
        std::vector<double> pressure(4);
        double scratch = 0;
        each.run(orime::firstprivate([&, scratch](std::size_t i) mutable { pressure[i] = scratch += density[i]; }));
        each.sum([&](std::size_t i, double& total) { total += pressure[i] * density[i]; });
        each.run(shift{density, pressure});
    }
    if (chosen == "scan") each.exclusive_scan(density, [](std::size_t i) { return i; });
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
