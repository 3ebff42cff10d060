// ordinary_benchmark [--only ROW] DEVICE...: times ordinary kernels and their peers, and prints tab-separated lines for
// ordinary.py. All must give the same bits.
#include "../harness/inputs.hpp"
#include "../harness/program.hpp"
#include "../harness/timing.hpp"
#include "workloads.hpp"

#include <array>

namespace ordinary {
namespace {

/// The matrix is that of a stencil of seven points, whose edges wrap around.
problem make_problem(workload kind, int side, int count) {
    problem made{kind, side, count, {}, {}, {0}, {0}, {0}};
    for (std::uint32_t i = 1; i <= static_cast<std::uint32_t>(count); ++i) {
        made.a.push_back(scrambled(i) & 1023U);
        made.b.push_back(scrambled(i) >> 22);
    }
    if (kind != workload::product) return made;
    made.columns.clear();
    made.values.clear();
    for (int i = 0; i < count; ++i) {
        for (const int distance : {-side * side, -side, -1, 0, 1, side, side * side}) {
            made.columns.push_back((i + distance + count) % count);
            made.values.push_back(distance == 0 ? 6 : -1);
        }
        made.starts.push_back(static_cast<int>(made.values.size()));
    }
    return made;
}

void compete(row_runner& runner, std::string_view row, workload kind, int side, int count) {
    runner.attempt(row, [&] {
        constexpr std::array names{"ordinary", "traced", "plain"};
        const problem given = make_problem(kind, side, count);
        const std::string device = runner.device().name();
        std::vector all{as_ordinary(given, device.c_str()), as_traced(given, device.c_str())};
#ifdef HAS_PLAIN_CUDA
        if (is_first_nvidia_gpu(runner.device()) && kind <= workload::product && count > 1)
            all.push_back(in_plain_cuda(given));
#endif
        const std::vector<double> best = best_times(all, count == 1 ? 60 : 20);
        const std::uint64_t hash = all[0].result().hash;
        for (std::size_t k = 0; k < all.size(); ++k) {
            if (k > 0 && all[k].result().hash != hash)
                throw std::runtime_error(fmt::format("the {} kernel has other bits", names[k]));
            print(runner.device(), row, names[k], best[k]);
        }
    });
}

void time_device(row_runner& runner) {
    const bool is_large = is_gpu(runner.device());
    const int side = is_large ? 384 : 256;
    const int matrix_side = is_large ? 256 : 160;
    compete(runner, "triad", workload::triad, 0, side * side * side);
    compete(runner, "dot", workload::dot, 0, side * side * side);
    compete(runner, "stencil", workload::stencil, side, side * side * side);
    compete(runner, "product", workload::product, matrix_side, matrix_side * matrix_side * matrix_side);
    compete(runner, "nbody", workload::nbody, 0, is_large ? 1 << 16 : 1 << 12);
    compete(runner, "black_scholes", workload::black_scholes, 0, is_large ? 1 << 25 : 1 << 21);
    compete(runner, "launch", workload::triad, 0, 1);
}

} // namespace
} // namespace ordinary

int main(int argc, char** argv) { return harness::on_each_device(argc, argv, ordinary::time_device); }
