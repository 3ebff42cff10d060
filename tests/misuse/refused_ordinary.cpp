// Ordinary kernels that must not compile, in the form of refused.cpp. The compiler finds these before the lifter runs.
#define ORIME_LIFTED_FILE 1
#include <orime/orime.hpp>

void misuse(const std::vector<double>& x, double own) {
    const auto each = orime::loop(x.size());

    // error: only accumulators, by reference
    each.sum([&](int i, double total) { total += x[i]; });
    // error: returns nothing
    each.sum([&](int i, double& total) { return total += x[i]; });
    // error: orime::firstprivate
    each.sum([&, own](int i, double& total) mutable { total += own = x[i]; });
    // error: argmin and argmax take no accumulator
    each.reduce(orime::op::argmin, [&](int i, double& least) { least = x[i]; });
    // error: one integer for each extent
    each.run([&](int i, double& total) { total += x[i]; });
}
