#include "short_benchmark.hpp"

#include "generated_matrix.hpp"
#include "stopwatch.hpp"

#include <orime/cg.hpp>
#include <orime/orime.hpp>

namespace orime::command {
namespace {

/// The first round compiles the kernels.
double best_seconds(const std::function<void()>& work) {
    double best = std::numeric_limits<double>::infinity();
    for (int round = 0; round < 3; ++round) {
        const stopwatch clock;
        work();
        wait();
        best = std::min(best, clock.seconds());
    }
    return best;
}

double triad_seconds(const device& where, std::int64_t length, int launches) {
    array<float> a(length), b(length), c(length);
    const double all = best_seconds([&] {
        for (int k = 0; k < launches; ++k)
            loop(length).on(where).with(a, b, c).run([](auto i, auto x, auto y, auto z) { x[i] = y[i] + 3.0F * z[i]; });
    });
    return all / launches;
}

double iteration_seconds(const device& where, const std::string& problem) {
    ranks alone;
    const csr_matrix matrix = generate_matrix(problem, alone).value().own_rows;
    cg_solver solver(csr_view(matrix.row_start, matrix.column, matrix.value), {.device = where});
    const array<double> b(std::vector(static_cast<std::size_t>(matrix.rows), 1.0));
    std::int64_t iterations = 0;
    const double all = best_seconds([&] {
        array<double> x(matrix.rows);
        iterations = solver.solve(b, x).iterations;
    });
    return all / static_cast<double>(iterations);
}

} // namespace

std::vector<measurement> short_benchmark(const device& where) {
    const bool is_gpu = where.kind() == device_kind::gpu;
    const std::int64_t length = std::min(std::int64_t{1} << (is_gpu ? 27 : 25), where.properties().memory_bytes / 64);
    std::vector<measurement> all{
        {"triad", "GB/s", static_cast<double>(length) * 3 * sizeof(float) / triad_seconds(where, length, 4) / 1e9},
        {"launch", "us", triad_seconds(where, 1, 1000) * 1e6}};
    if (where.properties().has_doubles)
        for (const char* problem : {"stencil7:16", is_gpu ? "stencil7:100" : "stencil7:40"})
            all.push_back({problem, "us an iteration", iteration_seconds(where, problem) * 1e6});
    return all;
}

} // namespace orime::command
