// Where the tutorial starts: CG without Orime.
#include "steps.hpp"

#include <numeric>

std::int64_t serial(const matrix& a, const vector& b, vector& x) {
    const std::size_t n = b.size();
    vector r = b, p(n), q(n);
    double rr = std::inner_product(r.begin(), r.end(), r.begin(), 0.0), beta = 0;
    const double target = tolerance * rr;
    std::int64_t iterations = 0;
    for (; rr > target && iterations < most_iterations; ++iterations) {
        for (std::size_t i = 0; i < n; ++i) p[i] = r[i] + beta * p[i];
        double pq = 0, next_rr = 0;
        for (std::size_t i = 0; i < n; ++i) {
            double sum = 0;
            for (auto k = a.start[i]; k < a.start[i + 1]; ++k) sum += a.value[k] * p[a.column[k]];
            q[i] = sum;
            pq += p[i] * sum;
        }
        const double alpha = rr / pq;
        for (std::size_t i = 0; i < n; ++i) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
            next_rr += r[i] * r[i];
        }
        beta = next_rr / rr;
        rr = next_rr;
    }
    return iterations;
}
