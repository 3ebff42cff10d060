// Times the vendor's CG in each of its forms: vendor_cg [--end-to-end] stencil27:160
#include <list>

#include "measure.hpp"
#include "vendor_solver.cuh"

namespace yardsticks {
namespace {

enum class upload { pageable, pinned };

class vendor_timer {
public:
    explicit vendor_timer(contest& problem)
        : problem_(problem), b_(times_ones(problem.a)), x_(b_.size()), limit_(iteration_limit(problem.a)) {}

    /// The best "end to end" line counts. BSR is timed after the other formats, as some versions of cuSPARSE fail it.
    void time_all(bool end_to_end) {
        time_usual_formats();
        const upload better = end_to_end ? time_uploads() : upload::pageable;
        if (has_full_blocks(problem_.a)) time_blocks();
        if (end_to_end) time_whole(fastest_, better);
    }

private:
    void time_usual_formats() {
        const device_csr a(problem_.a);
        time_iterations("textbook", a, csr_product, cg_form::textbook);
        time_iterations("tuned CSR", a, csr_product, cg_form::tuned);
        time_iterations("tuned sliced ELLPACK", a, sliced_ellpack_product, cg_form::tuned);
    }

    void time_blocks() {
        const device_csr a(problem_.a);
        for (const product_maker& each : block_products()) time_iterations("tuned BSR", a, each, cg_form::tuned);
    }

    upload time_uploads() {
        const double pageable = time_whole(csr_product, upload::pageable);
        return time_whole(csr_product, upload::pinned) < pageable ? upload::pinned : upload::pageable;
    }

    template <class Work>
    timing attempt(const char* variant, Work work) {
        timing best;
        problem_.attempt(variant, [&] {
            const timing found = work();
            require_solved(problem_.a, x_.data());
            best = problem_.report(found);
            limit_ = std::min(limit_, 2 * best.iterations + 100); // A wrong product might not converge for hours.
        });
        cudaGetLastError(); // The next variant must not be blamed for this one.
        return best;
    }

    /// Times the iterations alone, with all data already on the GPU.
    void time_iterations(const char* variant, const device_csr& a, const product_maker& make_product, cg_form form) {
        const timing best = attempt(variant, [&] {
            vendor_solver solver(handles_, a, b_, make_product, form);
            const timing found =
                best_of_three(variant, [&] { return solver.iterate(limit_); }, [&] { solver.start(); });
            solver.fetch(x_);
            return found;
        });
        if (form == cg_form::tuned && best.seconds < fastest_seconds_)
            fastest_ = make_product, fastest_seconds_ = best.seconds;
    }

    /// Times everything from CSR in the host's memory to x there, except freeing and unpinning.
    double time_whole(const product_maker& make_product, upload way) {
        const csr_matrix& host = problem_.a;
        std::list<pinned_in_place> pinned;
        std::optional<device_csr> a;
        std::optional<vendor_solver> solver;
        const auto solve = [&] {
            if (way == upload::pinned) {
                pinned.emplace_back(host.value);
                pinned.emplace_back(host.column);
            }
            solver.emplace(handles_, a.emplace(host), b_, make_product, cg_form::tuned).start();
            const long iterations = solver->iterate(limit_);
            solver->fetch(x_);
            return iterations;
        };
        const auto clear = [&] {
            solver.reset();
            a.reset();
            CHECKED(cudaDeviceSynchronize());
            pinned.clear();
            std::fill(x_.begin(), x_.end(), 0.0);
        };
        return attempt("end to end", [&] { return best_of_three("end to end", solve, clear); }).seconds;
    }

    contest& problem_;
    vendor_handles handles_;
    std::vector<double> b_, x_;
    long limit_;
    product_maker fastest_ = csr_product;
    double fastest_seconds_ = timing().seconds;
};

} // namespace
} // namespace yardsticks

int main(int argc, char** argv) {
    const bool end_to_end = argc == 3 && std::string(argv[1]) == "--end-to-end";
    if (argc != 2 && !end_to_end) {
        std::fputs("usage: vendor_cg [--end-to-end] PROBLEM\n", stderr);
        return 2;
    }
    return yardsticks::measure_problem(
        argv[argc - 1], [&](yardsticks::contest& problem) { yardsticks::vendor_timer(problem).time_all(end_to_end); });
}
