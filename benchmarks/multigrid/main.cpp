// multigrid_benchmark DEVICE jacobi|multigrid PROBLEM: times a set-up, a solve and an update with all data on the
// device, and prints them as JSON for multigrid.py.
#include "../../tools/solution_hash.hpp"
#include "../harness/timing.hpp"
#include "finite_elements.hpp"

#include <orime/cg.hpp>
#include <orime/loop.hpp>

#include <fmt/format.h>

#include <fstream>
#include <optional>

namespace yardsticks {
namespace {

/// Frees the host's copy, which would count towards a CPU's memory.
template <class T>
orime::array<T> move_to(const orime::device& device, std::vector<T>& values) {
    orime::array<T> copy(values.size());
    orime::loop(values.size()).on(device).with(std::as_const(values), copy).run([](auto i, auto from, auto to) {
        to[i] = from[i];
    });
    values = std::vector<T>();
    return copy;
}

/// Gives the most resident memory since the last call.
std::int64_t take_peak_bytes() {
    std::ifstream status("/proc/self/status");
    std::int64_t kibibytes = 0;
    for (std::string word; status >> word && word != "VmHWM:";) continue;
    status >> kibibytes;
    std::ofstream("/proc/self/clear_refs") << 5;
    return kibibytes * 1024;
}

template <class Work>
void time_best(double& best, const Work& work) {
    orime::wait();
    best = std::min(best, harness::milliseconds([&] {
                              work();
                              orime::wait();
                          }) / 1000);
}

/// A shorter time step raises the diagonal. The first call saves that in `original`.
void scale_diagonal(const orime::device& device, const orime::array<int>& start, const orime::array<int>& column,
                    orime::array<double>& value, orime::array<double>& original, double factor) {
    orime::loop(original.size())
        .on(device)
        .with(start, column, value, original, factor)
        .run([](auto i, auto start, auto column, auto value, auto original, auto factor) {
            for (auto k : orime::range(start[i], start[i + 1]))
                orime::when(column[k] == i, [&] {
                    original[i] = orime::select(original[i] == 0, value[k], original[i]);
                    value[k] = factor * original[i];
                });
        });
}

void time_problem(const orime::device& device, const std::string& variant, const std::string& name) {
    loaded_problem problem = load_finite_elements(name);
    const bool has_levels = variant == "multigrid";
    orime::cg_setup setup{has_levels ? orime::preconditioner::multigrid : orime::preconditioner::jacobi, device};
    if (has_levels && !problem.coordinates.empty()) setup.near_null = orime::rigid_body_modes(problem.coordinates, 3);
    const orime::array start = move_to(device, problem.a.start), column = move_to(device, problem.a.column);
    const orime::array b = move_to(device, problem.b);
    orime::array<double> value = move_to(device, problem.a.value), diagonal(b.size()), spare(b.size());

    take_peak_bytes();
    std::int64_t peak_bytes = 0;
    double set_up = HUGE_VAL, solve = HUGE_VAL, small_update = HUGE_VAL, update = HUGE_VAL;
    orime::array<double> x;
    orime::cg_result result;
    for (int round = 0; round < 3; ++round) {
        std::optional<orime::cg_solver<double>> solver;
        std::vector<double> zeros(static_cast<std::size_t>(b.size()));
        x = move_to(device, zeros);
        time_best(set_up, [&] { solver.emplace(orime::csr_view(start, column, value), setup); });
        time_best(solve, [&] { result = solver->solve(b, x, {.rtol = problem.rtol}); });
        scale_diagonal(device, start, column, value, diagonal, 1.001);
        time_best(small_update, [&] { solver->update(value); });
        solver->solve(b, spare, {.max_iterations = 1});
        scale_diagonal(device, start, column, value, diagonal, 2);
        time_best(update, [&] { solver->update(value); });
        scale_diagonal(device, start, column, value, diagonal, 1);
        if (round == 0) peak_bytes = take_peak_bytes();
    }
    problem = load_finite_elements(name);
    require_solved(problem, x.read().data());
    fmt::print(
        R"({{"problem": "{}", "variant": "{}", "rows": {}, "iterations": {}, "set_up": {:.4g}, "solve": {:.4g}, )"
        R"("small_update": {:.4g}, "update": {:.4g}, "host_bytes": {}, "hash": "{}"}})"
        "\n",
        name, variant, b.size(), result.iterations, set_up, solve, small_update, update, peak_bytes,
        orime::command::hash_bits(x.to_vector()));
}

} // namespace
} // namespace yardsticks

int main(int argc, char** argv) try {
    if (argc != 4) throw std::runtime_error("usage: multigrid_benchmark DEVICE jacobi|multigrid PROBLEM");
    yardsticks::time_problem(orime::device(argv[1]), argv[2], argv[3]);
} catch (const std::exception& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    return 1;
}
