// The tutorial's steps: loops, a data region, a graph, and the library's solver.
#include "steps.hpp"

#include <orime/cg.hpp>
#include <orime/orime.hpp>

ORIME_RECORD(matrix, start, column, value);

namespace {

double row_times(const matrix& a, std::size_t i, const auto& p) {
    double sum = 0;
    for (auto k = a.start[i]; k < a.start[i + 1]; ++k) sum += a.value[k] * p[a.column[k]];
    return sum;
}

std::int64_t iterate(const matrix& a, vector& x, vector& r, vector& p, vector& q) {
    const auto rows = orime::loop(x.size());
    double rr = rows.named("square").sum([&](std::size_t i) { return r[i] * r[i]; }).get(), beta = 0;
    const double target = tolerance * rr;
    std::int64_t iterations = 0;
    for (; rr > target && iterations < most_iterations; ++iterations) {
        rows.named("turn").run([&](std::size_t i) { p[i] = r[i] + beta * p[i]; });
        const auto pq = rows.named("multiply").sum([&](std::size_t i) {
            q[i] = row_times(a, i, p);
            return p[i] * q[i];
        });
        const double alpha = rr / pq.get();
        const auto next_rr = rows.named("advance").sum([&](std::size_t i) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
            return r[i] * r[i];
        });
        beta = next_rr.get() / rr;
        rr = next_rr.get();
    }
    return iterations;
}

} // namespace

std::int64_t with_loops(const matrix& a, const vector& b, vector& x) {
    vector r = b, p(b.size()), q(b.size());
    return iterate(a, x, r, p, q);
}

std::int64_t with_region(const matrix& a, const vector& b, vector& x) {
    vector r = b, p(b.size()), q(b.size());
    const orime::data_region region(orime::copyin(a), orime::copy(x), orime::copy(r), orime::copyin(p),
                                    orime::create(q));
    return iterate(a, x, r, p, q);
}

std::int64_t with_graph(const matrix& a, const vector& b, vector& x) {
    const orime::data_region region(orime::copyin(a), orime::copy(x));
    orime::array<double> r(b), p(b.size()), q(b.size());
    const auto rows = orime::loop(b.size());
    orime::scalar<double> rr = rows.named("square").sum([&](std::size_t i) { return r[i] * r[i]; }), beta = 0.0;
    const orime::scalar<double> target = tolerance * rr;
    orime::scalar<bool> done = rr <= target;

    const orime::graph iteration = orime::record([&] {
        rows.named("turn").run([&](std::size_t i) { p[i] = r[i] + beta * p[i]; });
        const auto pq = rows.named("multiply").sum([&](std::size_t i) {
            q[i] = row_times(a, i, p);
            return p[i] * q[i];
        });
        const auto alpha = rr / pq;
        const auto next_rr = rows.named("advance").sum([&](std::size_t i) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
            return r[i] * r[i];
        });
        beta = next_rr / rr;
        rr = next_rr;
        done = rr <= target;
    });
    return iteration.run_until(done, most_iterations).iterations;
}

std::int64_t with_solver(const matrix& a, const vector& b, vector& x) {
    orime::cg_solver<double> solver(orime::csr_view(a.start, a.column, a.value));
    return solver.solve(b, x, {.rtol = 1e-8}).iterations;
}
