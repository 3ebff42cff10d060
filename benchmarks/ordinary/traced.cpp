// The workloads as traced kernels, which are compiled for this machine's instruction set.
#include "arrays.hpp"

namespace ordinary {
namespace {

template <class T>
[[gnu::always_inline]] inline T normal_below(const T& x) {
    return 0.5 * orime::erfc(x * -0.7071067811865476);
}

void launch(arrays& d) {
    const auto each = orime::loop(d.count).on(d.device);
    const auto inside = orime::range(1, d.side - 1);
    switch (d.kind) {
    case workload::triad:
        return each.with(d.a, d.b, d.c).run([](auto i, auto a, auto b, auto c) { c[i] = a[i] + factor * b[i]; });
    case workload::dot: d.sum = each.with(d.a, d.b).sum([](auto i, auto a, auto b) { return a[i] * b[i]; }); return;
    case workload::stencil:
        return orime::loop(inside, inside, inside)
            .on(d.device)
            .with(std::int64_t{d.side}, d.a, d.c)
            .run([](auto i, auto j, auto k, auto n, auto a, auto c) {
                const auto at = (i * n + j) * n + k;
                c[at] = 6 * a[at] - a[at - 1] - a[at + 1] - a[at - n] - a[at + n] - a[at - n * n] - a[at + n * n];
            });
    case workload::product:
        return each.with(d.starts, d.columns, d.values, d.a, d.c)
            .run([](auto i, auto starts, auto columns, auto values, auto a, auto c) {
                auto sum = orime::local(i, 0.0);
                for (auto k : orime::range(starts[i], starts[i + 1])) sum += values[k] * a[columns[k]];
                c[i] = sum;
            });
    case workload::nbody:
        return each.with(d.a, d.b, d.c).run([](auto i, auto a, auto b, auto c) {
            auto force = orime::local(i, 0.0);
            for (auto j : orime::range(0, a.size())) {
                const auto dx = a[j] - a[i], dy = b[j] - b[i];
                const auto squared = dx * dx + dy * dy + 0.01;
                force += dx / (squared * orime::sqrt(squared));
            }
            c[i] = force;
        });
    case workload::black_scholes:
        return each.with(d.a, d.b, d.c).run([](auto i, auto a, auto b, auto c) {
            const auto spot = a[i] + 1, years = 0.01 * b[i] + 0.25, spread = 0.3 * orime::sqrt(years);
            const auto d1 = (orime::log(spot / 500) + 0.065 * years) / spread;
            c[i] = spot * normal_below(d1) - 500 * orime::exp(-0.02 * years) * normal_below(d1 - spread);
        });
    }
}

} // namespace

contender as_traced(const problem& given, const char* device) { return make_contender(given, device, launch); }

} // namespace ordinary
