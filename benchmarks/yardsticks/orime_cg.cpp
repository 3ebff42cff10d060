// Orime's CG, timed as the peers are: orime_cg [--end-to-end] stencil27:160 cuda opencl:0
// One run serves all devices, since a large problem takes longer to generate than to solve.
#include <orime/cg.hpp>
#include <orime/loop.hpp>
#include <orime/queue.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "../../tools/solution_hash.hpp"
#include "measure.hpp"

namespace yardsticks {
namespace {

class timed_solves {
public:
    timed_solves(const contest& problem, const std::string& device)
        : problem_(problem), device_(device), b_(times_ones(problem.a)), x_(b_.size()) {}

    void time_solve(const std::string& variant) {
        set_up();
        report(best_of_three(variant, [&] { return solve(b_, x_); }, [&] { clear(); }));
    }

    /// Times the solve with b and x on the device, as the vendor's are. Call it after time_solve.
    void time_solve_on_arrays(const std::string& variant) {
        const orime::array<double> b(b_);
        orime::array<double> x(std::ssize(b_));
        const auto clear_x = [&] {
            orime::loop(x.size()).on(device_).with(b, x).run([](auto i, auto in, auto out) { out[i] = 0 * in[i]; });
            orime::wait();
        };
        const timing best = best_of_three(variant, [&] { return solve(b, x); }, clear_x);
        x_ = x.to_vector();
        report(best);
    }

    /// Times everything from CSR in the host's memory to x there. Call it after time_solve, which compiles the kernels.
    void time_end_to_end(const std::string& variant) {
        report(best_of_three(variant, [&] { return set_up(), solve(b_, x_); }, [&] { solver_.reset(), clear(); }));
    }

private:
    void set_up() {
        const csr_matrix& a = problem_.a;
        solver_.emplace(orime::csr_view(a.start, a.column, a.value), orime::cg_setup{.device = device_});
    }

    void clear() { std::ranges::fill(x_, 0.0); }

    template <class Vector>
    long solve(const Vector& b, Vector& x) {
        const orime::cg_result result = solver_->solve(b, x, {.rtol = tolerance});
        if (!result.converged()) throw std::runtime_error(std::string(to_string(result.status)));
        return result.iterations;
    }

    void report(timing best) const {
        require_solved(problem_.a, x_.data());
        best.solution_hash = orime::command::hash_bits(x_);
        problem_.report(best);
    }

    const contest& problem_;
    orime::device device_;
    std::vector<double> b_, x_;
    std::optional<orime::cg_solver<double>> solver_;
};

} // namespace
} // namespace yardsticks

int main(int argc, char** argv) {
    std::vector<std::string> words(argv + 1, argv + argc);
    const bool end_to_end = std::erase(words, "--end-to-end") > 0;
    if (words.size() < 2) {
        fmt::print(stderr, "usage: orime_cg [--end-to-end] PROBLEM DEVICE...\n--end-to-end is for the first device\n");
        return 2;
    }
    return yardsticks::measure_problem(words[0], [&](yardsticks::contest& problem) {
        for (std::size_t k = 1; k < words.size(); ++k)
            problem.attempt(words[k], [&] {
                yardsticks::timed_solves solves(problem, words[k]);
                solves.time_solve(words[k]);
                if (words[k] == "cuda") solves.time_solve_on_arrays("cuda, arrays");
                if (end_to_end && k == 1) solves.time_end_to_end("end to end");
            });
    });
}
