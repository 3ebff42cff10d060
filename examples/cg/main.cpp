// Textbook Jacobi-preconditioned CG on a dense matrix in std::vector, without and with a data region.
#include <orime/orime.hpp>

#include <cmath>
#include <iostream>
#include <optional>
#include <vector>

using vector = std::vector<double>;

vector solve(const vector& matrix, const vector& b, bool use_region) {
    const std::size_t n = b.size();
    const auto a = orime::shaped(matrix, n, n);
    const auto rows = orime::loop(n);
    vector x(n), r = b, p(n), q(n);

    // The loops below are the same either way. Without a region, each one copies what it uses.
    std::optional<orime::data_region> region;
    if (use_region)
        region.emplace(orime::copyin(a), orime::copy(x), orime::copyin(r), orime::copyin(p), orime::create(q));

    const auto dot = [](auto i, auto u, auto v) { return u[i] * v[i]; };
    const double target = 1e-20 * rows.with(r, r).sum(dot).get();
    for (double old_rz = 1; rows.with(r, r).sum(dot).get() > target;) {
        const double rz = rows.with(a, r).sum([](auto i, auto a, auto r) { return r[i] * r[i] / a(i, i); }).get();
        rows.with(rz / old_rz, a, r, p).run([](auto i, auto beta, auto a, auto r, auto p) {
            p[i] = r[i] / a(i, i) + beta * p[i];
        });
        rows.with(a, p, q).run([](auto i, auto a, auto p, auto q) {
            q[i] = 0;
            for (auto j : orime::range(0, p.size())) q[i] += a(i, j) * p[j];
        });
        const auto alpha = rz / rows.with(p, q).sum(dot);
        rows.with(alpha, p, q, x, r).run([](auto i, auto alpha, auto p, auto q, auto x, auto r) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
        });
        old_rz = rz;
    }
    region.reset(); // x comes back.
    return x;
}

int main() {
    const std::size_t n = 1000;
    vector matrix(n * n), b(n);
    for (std::size_t i = 0; i < n; ++i)
        for (std::size_t j = 0; j < n; ++j) // b = A times ones
            b[i] += matrix[i * n + j] = i == j ? 2.0 + double(i) : 1.0 / (1.0 + std::abs(double(i) - double(j)));

    const orime::device device;
    for (const bool use_region : {false, true}) {
        const orime::device_counters before = device.counters();
        double error = 0;
        for (const double value : solve(matrix, b, use_region)) error += std::abs(value - 1) / n;
        std::cout << device.name() << (use_region ? ", with a region:    " : ", without a region: ")
                  << device.counters().bytes_to_device - before.bytes_to_device << " bytes in, "
                  << device.counters().bytes_to_host - before.bytes_to_host << " bytes out, error " << error << '\n';
        if (!(error < 1e-6)) return 1;
    }
}
