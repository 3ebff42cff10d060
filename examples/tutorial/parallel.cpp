// The tutorial's steps: loops, a data region, a graph, and the library's solver.
#include "steps.hpp"

#include <orime/cg.hpp>
#include <orime/orime.hpp>

ORIME_RECORD(matrix, start, column, value);

namespace {

constexpr auto multiply = [](auto i, auto a, auto p, auto q) {
    auto sum = orime::local(i, 0.0);
    for (auto k : orime::range(a.start[i], a.start[i + 1])) sum += a.value[k] * p[a.column[k]];
    q[i] = sum;
    return p[i] * sum;
};
constexpr auto advance = [](auto i, auto alpha, auto p, auto q, auto x, auto r) {
    x[i] += alpha * p[i];
    r[i] -= alpha * q[i];
    return r[i] * r[i];
};
constexpr auto turn = [](auto i, auto beta, auto r, auto p) { p[i] = r[i] + beta * p[i]; };
constexpr auto square = [](auto i, auto r) { return r[i] * r[i]; };

std::int64_t iterate(const matrix& a, vector& x, vector& r, vector& p, vector& q) {
    const auto rows = orime::loop(x.size());
    double rr = rows.named("square").with(r).sum(square).get(), beta = 0;
    const double target = tolerance * rr;
    std::int64_t iterations = 0;
    for (; rr > target && iterations < most_iterations; ++iterations) {
        rows.named("turn").with(beta, r, p).run(turn);
        const double pq = rows.named("multiply").with(a, p, q).sum(multiply).get();
        const double next_rr = rows.named("advance").with(rr / pq, p, q, x, r).sum(advance).get();
        beta = next_rr / rr;
        rr = next_rr;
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
    orime::scalar<double> rr = rows.named("square").with(r).sum(square), beta = 0.0;
    const orime::scalar<double> target = tolerance * rr;
    orime::scalar<bool> done = rr <= target;

    const orime::graph iteration = orime::record([&] {
        rows.named("turn").with(beta, r, p).run(turn);
        const auto pq = rows.named("multiply").with(a, p, q).sum(multiply);
        const auto next_rr = rows.named("advance").with(rr / pq, p, q, x, r).sum(advance);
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
