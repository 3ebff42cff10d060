// Solves A x = b by runs of CG, each from the true residual: CG's own recurrence drifts away from it.
#pragma once

#include "solvers/cg/iteration.hpp"

#include <orime/cg.hpp>
#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {

struct cg_limits {
    double rtol;
    std::int64_t iterations;
    decltype(cg_options::monitor) monitor;
};

/// Counts a solve's iterations, and pauses its runs for the monitor.
class cg_pacer {
public:
    explicit cg_pacer(const cg_limits& limits) : limits_(limits) {}

    [[nodiscard]] std::int64_t iterations() const { return iterations_; }
    [[nodiscard]] bool is_interrupted() const { return until_call_ <= 0; }

    void call_monitor(double residual) {
        if (limits_.monitor) until_call_ = limits_.monitor({iterations_, residual});
    }

    template <real T>
    void run(cg_iteration<T>& cg, double target, T share, double squared_right_side) {
        for (bool done = false; !done && !is_interrupted() && iterations_ < limits_.iterations;) {
            const run_result part = cg.iterate(target, std::min(until_call_, limits_.iterations - iterations_), share);
            done = part.done;
            iterations_ += part.iterations;
            until_call_ -= part.iterations;
            if (until_call_ == 0) call_monitor(std::sqrt(cg.squared_residual() / squared_right_side));
        }
    }

private:
    const cg_limits& limits_;
    std::int64_t iterations_ = 0;
    std::int64_t until_call_ = INT64_MAX;
};

template <class Given>
[[noreturn]] void refuse_not_finite(const device_rows& rows, const Given& vector, std::string_view name) {
    const auto first = rows.with("cg_find", rows.first(), vector).min([](auto i, auto first, auto v) {
        return select(isfinite(v[i]), INT64_MAX, first + i);
    });
    throw input_error(fmt::format("{} has NaN or infinity in row {}, counting from 1", name, first.get() + 1));
}

template <class Vector>
void set_to_zero(const device_rows& rows, Vector& x) {
    rows.with("cg_zero", x).run([](auto i, auto x) { x[i] = 0; });
}

inline double relative_residual(const residual_report& report) {
    // The largest entry keeps a residual whose square underflows from passing as zero.
    if (std::isinf(report.largest_residual)) return report.largest_residual;
    return std::max(std::sqrt(report.squared_residual), report.largest_residual) / std::sqrt(report.squared_right_side);
}

template <real T>
std::span<const T> read_only(std::span<T> x) {
    return x;
}
template <real T>
const array<T>& read_only(const array<T>& x) {
    return x; // NOLINT(bugprone-return-const-ref-from-parameter): it is the caller's own array.
}

/// `may_be_definite` is false if the diagonal has already shown that A is not.
template <real T, class Given, class Vector>
cg_result refine(cg_iteration<T>& cg, const Given& b, Vector& x, const cg_limits& limits, bool may_be_definite) {
    const auto epsilon = cast<double>(std::numeric_limits<T>::epsilon());
    // Well clear of underflow, if the range of T leaves room for that.
    const double least_target =
        std::min(cast<double>(std::numeric_limits<T>::min()) / (epsilon * epsilon), epsilon * epsilon / 16);

    const auto [largest_in_b, largest_in_x] = cg.survey(b, read_only(x));
    if (std::isinf(largest_in_b)) refuse_not_finite(cg.rows(), b, "b");
    if (std::isinf(largest_in_x)) refuse_not_finite(cg.rows(), read_only(x), "the first guess");
    if (largest_in_b == 0) {
        set_to_zero(cg.rows(), x);
        return {may_be_definite ? cg_status::converged : cg_status::not_positive_definite};
    }

    cg.begin(largest_in_b);
    residual_report report = cg.restart(b, x, largest_in_x == 0);
    if (may_be_definite && limits.iterations > 0 && relative_residual(report) > 1 / epsilon) {
        set_to_zero(cg.rows(), x); // No digit of b survives beside A times this guess.
        report = cg.restart(b, x, true);
    }

    cg_pacer pacer(limits);
    double best = std::numeric_limits<double>::infinity();
    for (int idle_runs = 0;;) {
        const double residual = relative_residual(report);
        const std::int64_t iterations = pacer.iterations();
        if (!may_be_definite || report.curvature <= 0) return {cg_status::not_positive_definite, iterations, residual};
        if (std::isinf(residual) || !std::isfinite(report.curvature))
            return {cg_status::not_finite, iterations, std::numeric_limits<double>::infinity()};
        if (residual <= limits.rtol) return {cg_status::converged, iterations, residual};
        if (iterations == limits.iterations) return {cg_status::iteration_limit, iterations, residual};
        if (iterations == 0) pacer.call_monitor(residual);
        if (pacer.is_interrupted()) return {cg_status::interrupted, iterations, residual};
        // At the floor that rounding sets, each run lands somewhere else. Near the tolerance, more tries may pay.
        if (residual < best / 2) {
            best = residual;
            idle_runs = 0;
        } else if (++idle_runs > (residual < 4 * limits.rtol ? 16 : 1)) {
            return {cg_status::stagnated, iterations, residual};
        }
        // Whole corrections of an ulp or so can swing x between two values for ever.
        const T share = idle_runs % 2 == 0 ? T{1} : T{0.75};

        // One run cannot gain more digits than T has.
        const double target = std::max({limits.rtol * limits.rtol * report.squared_right_side,
                                        epsilon * epsilon * report.squared_residual, least_target});
        pacer.run(cg, target, share, report.squared_right_side);
        report = cg.restart(b, x, false);
    }
}

} // namespace orime::detail
