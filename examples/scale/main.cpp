// The smallest program: multiplies a std::vector by a number, on the device that ORIME_DEVICE names.
#include <orime/orime.hpp>

#include <iostream>
#include <numeric>
#include <vector>

int main() {
    constexpr double factor = 0.1;
    std::vector<double> x(100'003);
    std::iota(x.begin(), x.end(), 1.0);
    std::vector<double> expected = x;
    for (double& value : expected) value *= factor;

    // The loop sees that the kernel reads and writes x, so it copies x to the device and back.
    orime::loop(x.size()).named("scale").run([&](std::size_t i) { x[i] *= factor; });

    const bool agrees = x == expected;
    std::cout << "the vector scaled on " << orime::device().name() << (agrees ? " has the bits of" : " DIFFERS from")
              << " the serial code's\n";
    return agrees ? 0 : 1;
}
