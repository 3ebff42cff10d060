// Solves A x = b by iterative refinement: the Krylov method is restarted from the true residual, since its recursively
// updated residual drifts away from that. This file decides when to restart, when to stop, and which x a failure
// leaves.
#pragma once

#include "solvers/krylov/iteration_counter.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {

[[noreturn]] inline void refuse_not_finite_row(std::string_view name, std::int64_t row) {
    throw input_error(fmt::format("{} has NaN or infinity in row {}, counting from 1", name, row + 1));
}

template <real T>
[[noreturn]] void refuse_not_finite(const device_rows& rows, vector_ref<const T> vector, std::string_view name) {
    const auto first = rows.with("cg_find", rows.first(), vector).min(unvectorised([](auto i, auto first, auto v) {
        return select(isfinite(v[i]), INT64_MAX, first + i);
    }));
    refuse_not_finite_row(name, first.get());
}

/// The state of one solve.
template <real T>
class refinement {
public:
    refinement(scaled_system<T>& system, vector_ref<const T> b, vector_ref<T> x, const cg_limits& limits)
        : system_(system), b_(b), x_(x), limits_(limits), counter_(limits) {}

    cg_result solve() {
        const auto [largest_in_b, largest_in_x] = system_.begin_solve(b_, x_);
        if (std::isinf(largest_in_b)) refuse_not_finite<T>(system_.rows(), b_, "b");
        if (std::isinf(largest_in_x)) refuse_not_finite<T>(system_.rows(), x_, "the first guess");
        const bool may_be_definite = system_.properties().sign != definiteness::neither;
        if (largest_in_b == 0) {
            system_.set_to_zero(x_);
            return {may_be_definite ? cg_status::converged : cg_status::not_positive_definite};
        }

        plan_.is_weighted = system_.properties().has_huge_rows() && system_.may_hide_rows();
        track_best(system_.measure(b_, x_, largest_in_x == 0, false));
        if (!may_be_definite) return {cg_status::not_positive_definite, 0, report_.relative};
        rtol_ = std::max(limits_.rtol, system_.relative_to_rhs(limits_.atol));
        if (limits_.iterations > 0 && report_.relative > 1 / epsilon_) {
            system_.set_to_zero(x_); // No digit of b survives beside A times this guess.
            track_best(system_.measure(b_, x_, true, false));
        }
        is_best_ = true;
        initial_residual_ = report_.relative;
        if (limits_.iterations > 0 && system_.properties().fixed && !has_converged()) {
            system_.fix_unknowns(b_, x_, true);
            track_best(system_.measure(b_, x_, false, false));
        }

        const cg_status status = iterate();
        if (status == cg_status::converged) return {status, counter_.iterations(), report_.relative};
        return finish_failed_solve(status);
    }

private:
    static constexpr double infinity = std::numeric_limits<double>::infinity();

    /// What it takes to replay the first run up to a minimum of its residual. CG gives the same bits again.
    struct first_run {
        array<T> guess;
        std::int64_t iterations;
        std::vector<double> minima; ///< Values of krylov_state::rr, in their order.
    };

    /// The residual that must come within the tolerance.
    [[nodiscard]] double error_of(const residual_report& report) const {
        return plan_.is_weighted ? std::max(report.relative, report.weighted) : report.relative;
    }

    /// Records the report of a new x. While x is not the best so far, the system has saved that one.
    void track_best(const residual_report& report) {
        report_ = report;
        is_best_ = error_of(report) < error_of(best_);
        if (is_best_) best_ = report;
    }

    /// If huge rows turn out to hide the others, the weighted residual counts from here on. Matrices that are merely
    /// ill scaled leave it up to some hundreds of times above the plain one.
    bool has_converged() {
        const double most = std::clamp(0.05, 500 * rtol_, 2000 * rtol_); // Hidden rows leave it at a tenth or so.
        if (!plan_.is_weighted && report_.relative <= rtol_ &&
            report_.weighted > std::clamp(1e5 * report_.relative, rtol_, most)) {
            plan_.is_weighted = true;
            first_run_.reset();
            last_halved_error_ = infinity;
            if (!is_best_) track_best(report_);
        }
        return error_of(report_) <= rtol_;
    }

    cg_status iterate() {
        for (int idle_runs = 0;;) {
            const bool has_broken_down = report_.has_broken_down;
            if (has_broken_down && !recover()) return cg_status::breakdown;
            if (report_.curvature <= 0) return cg_status::not_positive_definite;
            if (std::isinf(report_.relative) || !std::isfinite(report_.curvature)) return cg_status::not_finite;
            if (has_converged()) return cg_status::converged;
            if (counter_.iterations() == limits_.iterations) return cg_status::iteration_limit;
            if (counter_.iterations() == 0) counter_.call_monitor(report_.relative);
            if (counter_.is_interrupted()) return cg_status::interrupted;
            // At the floor that rounding sets, each run lands somewhere else. Near the tolerance, more tries may pay.
            // A weighted run may be spent on the huge rows alone.
            const double error = error_of(report_);
            if (error < last_halved_error_ / 2) {
                last_halved_error_ = error;
                idle_runs = 0;
            } else if (++idle_runs > (error < 4 * rtol_ ? 16 : plan_.is_weighted ? 3 : 1)) {
                return has_broken_down ? cg_status::breakdown : cg_status::stagnated;
            }
            // Whole corrections of an ulp or so can swing x between two values for ever.
            run(idle_runs % 2 == 0 || plan_.is_weighted ? T{1} : T{0.75});
        }
    }

    /// Prepares another run after a breakdown, from the best x so far. Returns false if that could only repeat it.
    bool recover() {
        if (error_of(report_) <= rtol_) return true;
        if (system_.parts().kind.is_cg() && !system_.parts().multigrid) return false;
        ++plan_.breakdowns;
        if (!(error_of(report_) < last_halved_error_ / 2)) plan_.uses_multigrid = false;
        if (is_best_) return true;
        system_.restore(x_);
        report_ = system_.measure(b_, x_, false, false);
        is_best_ = true;
        return true;
    }

    void run(T damping) {
        // Well clear of underflow, if the range of T leaves room for that.
        const double least_target =
            std::min(cast<double>(std::numeric_limits<T>::min()) / (epsilon_ * epsilon_), epsilon_ * epsilon_ / 16);
        system_.start(plan_);
        // One run cannot gain more digits than T has. A weighted one starts with r at the size of the scale.
        const double target = plan_.is_weighted
                                  ? std::max(system_.target_for_both(rtol_), epsilon_ * epsilon_)
                                  : std::max({rtol_ * rtol_ * report_.squared_rhs,
                                              epsilon_ * epsilon_ * report_.squared_residual, least_target});
        const bool is_first = counter_.iterations() == 0;
        const double before = report_.relative;
        counter_.run(system_, target, damping);
        track_best(system_.measure(b_, x_, false, is_best_));

        if (!is_first || plan_.is_weighted || report_.relative <= rtol_) return;
        std::vector<double> minima;
        if (relative_at(report_.rr_before_rise) < 0.99 * before) minima.push_back(report_.rr_before_rise);
        if (report_.curvature <= 0 && report_.min_rr < report_.rr_before_rise &&
            relative_at(report_.min_rr) < 0.99 * before)
            minima.push_back(report_.min_rr);
        if (minima.empty()) return;
        first_run_.emplace(first_run{array<T>(system_.rows().count), counter_.iterations(), std::move(minima)});
        system_.assign(first_run_->guess, system_.saved_x());
    }

    [[nodiscard]] double relative_at(double rr) const { return std::sqrt(rr / report_.squared_rhs); }

    /// Leaves in x the best that a failed solve has seen. On a singular system that b does not suit, the residual
    /// falls to the part of b that no x can give, and then x grows without bound along the null space.
    cg_result finish_failed_solve(cg_status status) {
        const double direction = report_.curvature <= 0 ? system_.quotient_of_direction(report_.curvature) : -infinity;
        const bool is_cg = system_.parts().kind.is_cg();
        const bool is_x_null = is_cg && std::abs(system_.quotient_of_solution()) <= 4 * epsilon_ && !plan_.is_weighted;
        const bool was_cut_short = status == cg_status::iteration_limit || status == cg_status::interrupted;
        if (status == cg_status::interrupted) first_run_.reset(); // There is no time to go back to it.
        if (was_cut_short && !has_diverged() && !(is_x_null && first_run_))
            return {status, counter_.iterations(), report_.relative};

        if (first_run_) {
            // An x that has grown along the null space has lost digits, even where its residual is as good.
            double allowance = is_x_null ? 10 : 0.5;
            for (const double minimum : first_run_->minima)
                if (relative_at(minimum) < allowance * best_.relative && replay_until(*first_run_, minimum, allowance))
                    allowance = 0.5;
        }
        if (!is_best_) system_.restore(x_);

        cg_result result{status, counter_.iterations(), best_.relative};
        // A singular matrix that was written with six digits may be indefinite by as much.
        result.may_be_singular = (was_cut_short && is_cg) || is_x_null || direction >= -std::max(1e-6, 16 * epsilon_);
        if (status == cg_status::not_finite) result.relative_residual = infinity;
        if (status == cg_status::not_positive_definite && direction >= -16 * epsilon_ && best_.relative < 1)
            result.status = cg_status::stagnated; // The curvature was zero but for rounding, and A is not to blame.
        if (status == cg_status::stagnated && best_.relative <= rtol_ && best_.weighted <= 100 * rtol_)
            result = {cg_status::converged, result.iterations, best_.relative}; // No row is hidden at that floor.
        return result;
    }

    /// CG's residual may well rise while its error falls, so this asks for a steep rise from a good x, or a vast one.
    [[nodiscard]] bool has_diverged() const {
        double good = error_of(best_);
        // A recurrence goes on falling below the floor of the true residual, so it has to confirm the rise.
        if (first_run_ && first_run_->iterations == counter_.iterations() &&
            system_.updated_residual() > report_.relative / 2)
            good = std::min(good, relative_at(first_run_->minima.front()));
        return error_of(report_) > good * (good <= 1e-2 ? 100 : 1e6);
    }

    /// Repeats the run as far as `minimum`. That x becomes the best if its residual is below `allowance` times the best
    /// one's, and below the guess's.
    bool replay_until(const first_run& repeated, double minimum, double allowance) {
        if (is_best_) system_.measure(b_, x_, false, true);
        system_.assign(x_, repeated.guess);
        if (system_.properties().fixed) system_.fix_unknowns(b_, x_, false);
        system_.measure(b_, x_, false, false);
        system_.start({});
        system_.iterate(minimum * (1 + 1e-6), repeated.iterations, T{1}); // A double may have rounded it down.
        const residual_report again = system_.measure(b_, x_, false, false);
        is_best_ = again.relative < std::min(allowance * best_.relative, initial_residual_);
        if (is_best_) best_ = again;
        return is_best_;
    }

    scaled_system<T>& system_;
    vector_ref<const T> b_;
    vector_ref<T> x_;
    const cg_limits& limits_;
    iteration_counter counter_;
    double epsilon_ = cast<double>(std::numeric_limits<T>::epsilon());
    residual_report report_; ///< It describes the current x.
    residual_report best_{infinity, infinity};
    bool is_best_ = true;
    double rtol_ = 0; ///< It covers the absolute tolerance too.
    run_plan plan_;
    double initial_residual_ = infinity;  ///< The relative residual of the guess.
    double last_halved_error_ = infinity; ///< The error after the last run that halved it.
    std::optional<first_run> first_run_;
};

} // namespace orime::detail
