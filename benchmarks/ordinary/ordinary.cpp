// The workloads as ordinary kernels, with default flags and int indices.
#include "arrays.hpp"

#include <cmath>

namespace ordinary {
namespace {

double normal_below(double x) { return 0.5 * std::erfc(x * -0.7071067811865476); }

void launch(arrays& d) {
    const auto each = orime::loop(d.count).on(d.device);
    const auto inside = orime::range(1, d.side - 1);
    const int n = d.side;
    switch (d.kind) {
    case workload::triad: return each.run([&](int i) { d.c[i] = d.a[i] + factor * d.b[i]; });
    case workload::dot: d.sum = each.sum([&](int i) { return d.a[i] * d.b[i]; }); return;
    case workload::stencil:
        return orime::loop(inside, inside, inside).on(d.device).run([&](int i, int j, int k) {
            const int at = (i * n + j) * n + k;
            d.c[at] =
                6 * d.a[at] - d.a[at - 1] - d.a[at + 1] - d.a[at - n] - d.a[at + n] - d.a[at - n * n] - d.a[at + n * n];
        });
    case workload::product:
        return each.run([&](int i) {
            double sum = 0;
            for (int k = d.starts[i]; k < d.starts[i + 1]; ++k) sum += d.values[k] * d.a[d.columns[k]];
            d.c[i] = sum;
        });
    case workload::nbody:
        return each.run([&](int i) {
            double force = 0;
            for (int j = 0; j < d.count; ++j) {
                const double dx = d.a[j] - d.a[i], dy = d.b[j] - d.b[i];
                const double squared = dx * dx + dy * dy + 0.01;
                force += dx / (squared * std::sqrt(squared));
            }
            d.c[i] = force;
        });
    case workload::black_scholes:
        return each.run([&](int i) {
            const double spot = d.a[i] + 1, years = 0.01 * d.b[i] + 0.25, spread = 0.3 * std::sqrt(years);
            const double d1 = (std::log(spot / 500) + 0.065 * years) / spread;
            d.c[i] = spot * normal_below(d1) - 500 * std::exp(-0.02 * years) * normal_below(d1 - spread);
        });
    }
}

} // namespace

contender as_ordinary(const problem& given, const char* device) { return make_contender(given, device, launch); }

} // namespace ordinary
