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

    const auto dot = [&](const vector& u, const vector& v) {
        return rows.sum([&](std::size_t i) { return u[i] * v[i]; });
    };
    const double target = 1e-20 * dot(r, r).get();
    for (double old_rz = 1; dot(r, r).get() > target;) {
        const double rz = rows.sum([&](std::size_t i) { return r[i] * r[i] / a(i, i); }).get();
        const double beta = rz / old_rz;
        rows.run([&](std::size_t i) { p[i] = r[i] / a(i, i) + beta * p[i]; });
        rows.run([&](std::size_t i) {
            double sum = 0;
            for (std::size_t j = 0; j < n; ++j) sum += a(i, j) * p[j];
            q[i] = sum;
        });
        const auto alpha = rz / dot(p, q); // It stays on the device.
        rows.run([&](std::size_t i) {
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
