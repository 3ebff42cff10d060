// The workloads as plain OpenMP loops.
#include "../harness/placed_memory.hpp"
#include "workloads.hpp"

#include <algorithm>

namespace loops {
namespace {

/// Like Orime's arrays, each starts at a different offset in its page, which avoids conflicts in the cache.
template <class Value>
std::shared_ptr<double> staggered(long count, long position, Value value) {
    const long lead = 552 * position;
    std::vector<double> values(lead + count);
    for (long i = 0; i < count; ++i) values[lead + i] = value(static_cast<std::uint32_t>(i + 1));
    std::shared_ptr<double> memory = placed(values);
    return {memory, memory.get() + lead};
}

template <class Element>
void assign(long count, double* c, Element element) {
#pragma omp parallel for simd firstprivate(element)
    for (long i = 0; i < count; ++i) c[i] = element(i);
}

double dot(long count, const double* a, const double* b) {
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (long i = 0; i < count; ++i) sum += a[i] * b[i];
    return sum;
}

void launch(stream kernel, long count, const double* a, const double* b, double* c) {
    switch (kernel) {
    case stream::copy: return assign(count, c, [=](long i) { return a[i]; });
    case stream::scale: return assign(count, c, [=](long i) { return factor * a[i]; });
    case stream::add: return assign(count, c, [=](long i) { return a[i] + b[i]; });
    case stream::triad: return assign(count, c, [=](long i) { return a[i] + factor * b[i]; });
    case stream::dot: c[0] = dot(count, a, b);
    }
}

double sweep(const double* u, double* next) {
    using jacobi::side;
    double residual = 0;
#pragma omp parallel for reduction(max : residual)
    for (int i = 1; i < side - 1; ++i) {
#pragma omp simd reduction(max : residual)
        for (int at = i * side + 1; at < (i + 1) * side - 1; ++at) {
            next[at] = 0.25 * (u[at - side] + u[at + side] + u[at - 1] + u[at + 1]);
            const double change = std::abs(next[at] - u[at]);
            residual = change > residual ? change : residual;
        }
    }
    return residual;
}

} // namespace

contender openmp_stream(stream kernel, std::int64_t count) {
    const auto a = staggered(count, 0, first_input<std::uint32_t>),
               b = staggered(count, 1, second_input<std::uint32_t>);
    const auto c = staggered(count, 2, [](std::uint32_t) { return 0; });
    const auto run = repeated([=] { launch(kernel, count, a.get(), b.get(), c.get()); });
    const auto result = [=] {
        double sum = 0;
        for (long i = 0; i < count; ++i) sum += c.get()[i] * static_cast<double>(weight_at(i));
        return fingerprint_of_sum(sum);
    };
    return {run, result};
}

contender openmp_jacobi() {
    const auto outcome = std::make_shared<fingerprint>();
    const auto run = [=](int solves) {
        for (; solves > 0; --solves) {
            std::vector<double> u = jacobi::first_grid(), next = u;
            int sweeps = 0;
            for (bool done = false; !done && sweeps < jacobi::most_sweeps; ++sweeps, u.swap(next))
                done = sweep(u.data(), next.data()) < jacobi::tolerance;
            *outcome = jacobi::outcome(u.data(), sweeps);
        }
    };
    return {run, [=] { return *outcome; }};
}

} // namespace loops
