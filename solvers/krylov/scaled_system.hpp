// The kernels between runs of a Krylov method. They scale the true residual b - A x into its right-hand side, and add
// its result to x. A run is the iterations from one restart to the next.
#pragma once

#include "solvers/krylov/bicgstab.hpp"
#include "solvers/krylov/cg.hpp"
#include "solvers/krylov/scaling.hpp"
#include "solvers/krylov/solver_parts.hpp"
#include "solvers/sparse/vector_ref.hpp"

#include <orime/graph.hpp>

#include <algorithm>
#include <array>
#include <map>

namespace orime::detail {

/// The true residual of x, and how the run that led to it ended. D is the diagonal.
struct residual_report {
    double relative = 0;          ///< |r| / |b|, or infinity.
    double weighted = 0;          ///< |r / D| / |b / D|, which no row dominates by its mere size.
    double squared_residual = 0;  ///< |r|^2, in the units of krylov_state::rr.
    double squared_rhs = 0;       ///< |b|^2, in the same units.
    double curvature = 1;         ///< The last p . A p, times A's sign. It is positive unless CG broke down.
    double min_rr = 0;            ///< See stopping_test.
    double rr_before_rise = 0;    ///< See stopping_test. Here it is never negated.
    bool has_broken_down = false; ///< See stopping_test.
};

struct run_plan {
    bool is_weighted = false;   ///< The run is for the rows that others hide.
    int breakdowns = 0;         ///< So many earlier runs have broken down.
    bool uses_multigrid = true; ///< Otherwise Jacobi takes its place.
};

template <real T>
class scaled_system {
public:
    using input = vector_ref<const T>;
    using output = vector_ref<T>;
    using fetched = std::array<double, 9>;

    explicit scaled_system(const solver_parts<T>& parts)
        : parts_(parts), rows_(parts.rows), state_(rows_.count), saved_x_(rows_.count) {
        record_anew();
    }

    [[nodiscard]] const device_rows& rows() const { return rows_; }
    [[nodiscard]] const solver_parts<T>& parts() const { return parts_; }
    [[nodiscard]] const matrix_properties<T>& properties() const { return *properties_; }

    /// Lets go of the arrays that the iteration's graphs hold. They are recorded again when needed.
    void drop_graphs() { graphs_.clear(); }

    /// Records the product as it is now, and drops what was recorded before.
    void record_anew() {
        drop_graphs();
        // An operator may leave rows unwritten.
        if (parts_.analysis && properties_ && parts_.properties != properties_) set_to_zero(state_.q);
        properties_ = parts_.properties;
        multiply_x_ = record([&] { parts_.multiply(state_.d, state_.q, unused_); });
    }

    /// Runs each usual kernel once on zeros, so that compiling and allocating belong to the set-up.
    void build_kernels() {
        max_magnitudes(state_.d, state_.r, 0);
        measure(saved_x_, state_.r, false, false);
        start({});
        iterate(0, 1, 0);
    }

    /// Forgets the last solve, and chooses the scale. Gives the largest magnitudes in b and x; NaN counts as infinity.
    std::pair<double, double> begin_solve(input b, input x) {
        damping_ = 0;
        has_rhs_norms_ = false;
        fetched largest = max_magnitudes(b, x, 0);
        if (largest[0] == 0 || std::isinf(largest[0])) return {largest[0], largest[1]};
        rhs_exponent_ = properties_->scale_exponent - std::ilogb(largest[0]);
        const bool is_in_range = largest[2] >= cast<double>(limits::min()) && std::isfinite(largest[2]);
        if (!is_in_range) largest = max_magnitudes(b, x, rhs_exponent_);
        const int weighted = exponent_of(largest[2]) + (is_in_range ? rhs_exponent_ : 0);
        row_imbalance_ = exponent_of(properties_->largest_weight) + properties_->scale_exponent - weighted;
        extra_exponent_ = std::max(0, row_imbalance_ / 2 - 16);
        weighted_exponent_ = weighted + extra_exponent_;
        return {largest[0], largest[1]};
    }

    /// Whether rows with a huge diagonal so dominate |b| that the other rows would not show in the residual.
    [[nodiscard]] bool may_hide_rows() const { return row_imbalance_ >= 8; }

    /// Adds the correction, if there is one, to x, and sets r to the scaled b - A x. With `saves_x`, it saves x first.
    residual_report measure(input b, output x, bool x_is_zero, bool saves_x) {
        if (!x_is_zero) {
            const power_of_two<T> up(rhs_exponent_ + extra_exponent_);
            const power_of_two<T> down(-rhs_exponent_ - extra_exponent_ - run_exponent_);
            rows_
                .with("cg_correct", damping_, saves_x, down.first, down.second, up.first, up.second, state_.alpha,
                      std::as_const(state_.p), state_.d, saved_x_, x)
                .run([](auto i, auto damping, auto saves_x, auto down1, auto down2, auto up1, auto up2, auto alpha,
                        auto p, auto d, auto saved_x, auto x) {
                    when(saves_x, [&] { saved_x[i] = x[i]; });
                    when(damping > 0, [&] { x[i] += damping * (d[i] + alpha * p[i]) * down1 * down2; });
                    d[i] = x[i] * up1 * up2;
                });
            multiply_x_.run();
        }
        x_is_zero_ = x_is_zero;
        const auto report = [&](const scalar<T>& rr, const scalar<T>& weighted_rr, const scalar<T>& bb,
                                const scalar<T>& weighted_bb) {
            return report_of(fetch(rr, weighted_rr, bb, weighted_bb, state_.pq, state_.rz, state_.stop.min_rr,
                                   state_.stop.rr_before_rise, state_.stop.has_broken_down));
        };
        // The sums of b are those of the residual of zero, and a solve needs them once.
        const auto [first, weighted_first] = set_residual(b, x_is_zero || !has_rhs_norms_);
        if (x_is_zero || has_rhs_norms_) return report(first, weighted_first, first, weighted_first);
        const auto [rr, weighted_rr] = set_residual(b, false);
        return report(rr, weighted_rr, first, weighted_first);
    }

    /// Sets x to b / diagonal in the fixed (Dirichlet) rows. With `saves_x`, it saves x first.
    void fix_unknowns(input b, output x, bool saves_x) {
        rows_.with("cg_fix", saves_x, properties_->fixed.value(), b, saved_x_, x)
            .run(unvectorised([](auto i, auto saves_x, auto fixed, auto b, auto saved_x, auto x) {
                when(saves_x, [&] { saved_x[i] = x[i]; });
                when(fixed[i] != T{0}, [&] { x[i] = b[i] / fixed[i]; });
            }));
    }

    [[nodiscard]] const array<T>& saved_x() const { return saved_x_; }

    void assign(output x, const array<T>& values) const {
        rows_.with("cg_assign", values, x).run(unvectorised([](auto i, auto values, auto x) { x[i] = values[i]; }));
    }
    void restore(output x) const { assign(x, saved_x_); }
    void set_to_zero(output x) const {
        rows_.with("cg_zero", x).run(unvectorised([](auto i, auto x) { x[i] = 0; }));
    }

    /// Begins a run from the residual that was measured last.
    void start(const run_plan& plan) {
        const bool is_weighted = plan.is_weighted;
        run_exponent_ = -extra_exponent_;
        if (is_weighted || properties_->fixed) {
            const scalar<T> largest = mask_residual(is_weighted);
            if (is_weighted) run_exponent_ = properties_->scale_exponent - exponent_of(cast<double>(largest.get()));
        }
        if (run_exponent_ != 0) {
            const power_of_two<T> up(run_exponent_);
            rows_.with("cg_boost", up.first, up.second, state_.r)
                .run(unvectorised([](auto i, auto up1, auto up2, auto r) { r[i] = r[i] * up1 * up2; }));
        }
        uses_jacobi_ = is_weighted || properties_->starts_with_jacobi();
        uses_operator_ = parts_.own_inverse || (parts_.multigrid && plan.uses_multigrid);
        if (!parts_.kind.is_cg()) state_.breakdowns = plan.breakdowns;
        graphs().start.run();
    }

    /// Iterates until krylov_state::rr is at most `target`, or the method breaks down. A second call goes on from
    /// there. The next measure adds `damping` times the result to x.
    run_result iterate(double target, std::int64_t limit, T damping) {
        state_.stop.target_rr = static_cast<T>(target);
        damping_ = damping;
        return graphs().iteration.run_until(state_.stop.done, limit);
    }

    /// The target for this run at which both residuals are sure to be within `rtol`.
    [[nodiscard]] double target_for_both(double rtol) const {
        const int weight_exponent = exponent_of(properties_->largest_weight) + 1;
        const double weighted =
            std::ldexp(rtol * std::sqrt(weighted_rhs_),
                       weighted_exponent_ - weight_exponent + run_exponent_ - properties_->scale_exponent);
        return square(std::min(weighted, std::ldexp(rtol * std::sqrt(squared_rhs_), extra_exponent_ + run_exponent_)));
    }

    /// Gives norm / |b|, once a residual has been measured.
    [[nodiscard]] double relative_to_rhs(double norm) const {
        const int exponent = exponent_of(norm);
        return std::ldexp(std::ldexp(norm, -exponent) / std::sqrt(squared_rhs_),
                          exponent + rhs_exponent_ - properties_->scale_exponent);
    }

    /// The recursively updated |r| / |b|.
    double updated_residual() const {
        return std::ldexp(std::sqrt(cast<double>(state_.rr.get()) / squared_rhs_), -extra_exponent_ - run_exponent_);
    }

    // The next two are Rayleigh quotients v . A v / v . D v, which lie near zero for a v near A's null space.
    [[nodiscard]] double quotient_of_direction(double curvature) const { return curvature / diagonal_norm(state_.p); }
    /// This one is for the x that was measured last.
    [[nodiscard]] double quotient_of_solution() const {
        return x_is_zero_ ? 1 : cast<double>(dot(rows_, state_.d, state_.q).get()) / diagonal_norm(state_.d);
    }

private:
    using limits = std::numeric_limits<T>;

    static auto square(const auto& value) { return value * value; }
    static auto magnitude(const auto& value) { return select(isnan(value), limits::infinity(), abs(value)); }

    /// CG must stay out of the fixed rows, of which the user's preconditioner knows nothing.
    void apply_operator(const array<T>& r, const scalar<T>& size, array<T>& z) const {
        if (!parts_.own_inverse) return parts_.multigrid->launch(r, size, z);
        parts_.own_inverse(r, z);
        if (properties_->fixed)
            rows_.with("cg_hold", *properties_->fixed, z).run(unvectorised([](auto i, auto fixed, auto z) {
                when(fixed[i] != T{0}, [&] { z[i] = T{0}; });
            }));
    }

    krylov_graphs record_method() {
        const T inverse_scale = two_to_the<T>(-properties_->scale_exponent);
        state_.stop.is_negative_definite = properties_->sign == definiteness::negative;
        krylov_operators<T> a{rows_, parts_.multiply, {}};
        if (uses_operator_) a.precondition = std::bind_front(&scaled_system::apply_operator, this);
        const scaled_jacobi<T, const array<T>&> jacobi{inverse_scale, properties_->weights};
        if (!parts_.kind.is_cg()) return bicgstab<T>(a, jacobi, uses_jacobi_, state_).record_graphs();
        if (uses_jacobi_ || uses_operator_) return conjugate_gradients(a, jacobi, state_).record_graphs();
        return conjugate_gradients(a, scaled_jacobi<T, T>{inverse_scale, inverse_scale}, state_).record_graphs();
    }

    const krylov_graphs& graphs() {
        const std::pair key(uses_jacobi_, uses_operator_);
        if (!graphs_.contains(key)) graphs_.emplace(key, record_method());
        return graphs_.at(key);
    }

    /// The largest magnitudes in b, in x, and in b times the weights and 2^exponent.
    fetched max_magnitudes(input b, input x, int exponent) {
        const power_of_two<T> up(exponent);
        const auto [in_b, in_x, weighted] =
            rows_.with("cg_survey", up.first, up.second, properties_->weights, b, x)
                .max([](auto i, auto up1, auto up2, auto weights, auto b, auto x) {
                    return std::make_tuple(magnitude(b[i]), magnitude(x[i]), magnitude(b[i] * up1 * up2 * weights[i]));
                });
        return fetch(in_b, in_x, weighted);
    }

    [[nodiscard]] T residual_factor() const { return two_to_the<T>(-properties_->scale_exponent - extra_exponent_); }

    /// Sets r = b - q, or r = b for a zero x. Gives the squares of its plain and its weighted norm.
    auto set_residual(input b, bool x_is_zero) {
        const power_of_two<T> up(rhs_exponent_ + extra_exponent_);
        return rows_
            .with("cg_residual", x_is_zero, up.first, up.second, residual_factor(), two_to_the<T>(-weighted_exponent_),
                  properties_->weights, b, std::as_const(state_.q), state_.r)
            .sum([](auto i, auto x_is_zero, auto up1, auto up2, auto factor, auto weighted_factor, auto weights, auto b,
                    auto q, auto r) {
                const auto residual = b[i] * up1 * up2 - select(x_is_zero, T{0}, q[i]);
                r[i] = residual;
                return std::make_tuple(square(residual * factor), square(residual * weights[i] * weighted_factor));
            });
    }

    /// The largest entry keeps a residual whose square underflows from passing as zero.
    [[nodiscard]] double norm_of_residual(double rr) const {
        if (!std::isfinite(rr)) return std::numeric_limits<double>::infinity();
        if (rr >= cast<double>(limits::min()) || squared_rhs_ == 0) return std::sqrt(rr);
        const scalar<T> largest =
            rows_.with("cg_largest", residual_factor(), state_.r).max(unvectorised([](auto i, auto factor, auto r) {
                return abs(r[i] * factor);
            }));
        return std::max(std::sqrt(rr), cast<double>(largest.get()));
    }

    /// Clears r in the fixed rows, so that CG stays out of their columns. With `clears_noise`, it does so too in rows
    /// that are within their own rounding, which in a huge row would drown the others. Gives the largest that is left.
    scalar<T> mask_residual(bool clears_noise) {
        const T noise = clears_noise && !x_is_zero_ ? 4 * limits::epsilon() : T{0};
        return rows_
            .with("cg_settle", noise, two_to_the<T>(properties_->scale_exponent), properties_->fixed.has_value(),
                  properties_->fixed ? *properties_->fixed : properties_->weights, properties_->weights,
                  std::as_const(state_.d), state_.r)
            .max(unvectorised(
                [](auto i, auto noise, auto scale, auto has_fixed, auto fixed, auto weights, auto x, auto r) {
                    const auto is_noise = abs(r[i]) <= abs(x[i] / weights[i]) * scale * noise;
                    r[i] = select(is_noise | (has_fixed & (fixed[i] != T{0})), T{0}, r[i]);
                    return magnitude(r[i]);
                }));
    }

    [[nodiscard]] double diagonal_norm(const array<T>& v) const {
        return cast<double>(rows_.with("cg_norm", two_to_the<T>(properties_->scale_exponent), properties_->weights, v)
                                .sum(unvectorised([](auto i, auto scale, auto weights, auto v) {
                                    return v[i] / weights[i] * scale * v[i];
                                }))
                                .get());
    }

    /// Copies several scalars to the host with one synchronisation.
    template <class... Scalars>
    fetched fetch(const Scalars&... scalars) {
        loop(1)
            .named("cg_report")
            .on(rows_.device)
            .with(report_, scalars...)
            .run(unvectorised([](auto, auto out, auto... values) {
                int next = 0;
                ((out[next++] = cast<T>(values)), ...);
            }));
        fetched values{};
        std::ranges::transform(report_.read(), values.begin(), cast<double>);
        return values;
    }

    residual_report report_of(const fetched& values) {
        const auto [rr, weighted_rr, bb, weighted_bb, pq, rz, min_rr, rr_before_rise, broke_down] = values;
        if (!std::exchange(has_rhs_norms_, true)) {
            squared_rhs_ = bb;
            weighted_rhs_ = weighted_bb;
        }
        residual_report report{norm_of_residual(rr) / std::sqrt(squared_rhs_), std::sqrt(weighted_rr / weighted_rhs_),
                               rr, squared_rhs_};
        const bool has_iterated = std::exchange(damping_, T{0}) > 0;
        if (has_iterated && !(rz < cast<double>(limits::min()))) { // An underflow says nothing about A.
            report.has_broken_down = broke_down != 0;
            if (!report.has_broken_down) report.curvature = properties_->sign == definiteness::negative ? -pq : pq;
        }
        report.min_rr = min_rr;
        report.rr_before_rise = std::abs(rr_before_rise);
        return report;
    }

    const solver_parts<T>& parts_;
    const device_rows& rows_;
    krylov_state<T> state_;
    array<T> saved_x_;
    array<T> report_{std::tuple_size_v<fetched>};
    scalar<T> unused_;
    std::shared_ptr<const matrix_properties<T>> properties_;
    graph multiply_x_;                                      ///< q = A d, where d holds the scaled x between runs.
    std::map<std::pair<bool, bool>, krylov_graphs> graphs_; ///< The key is the next two.
    bool uses_jacobi_ = false;
    bool uses_operator_ = false;
    bool x_is_zero_ = false;
    T damping_ = 0;

    // Vectors are scaled by two to the power of these.
    int rhs_exponent_ = 0;   ///< It brings b to the size of the scale.
    int extra_exponent_ = 0; ///< It raises b further while residuals are measured, so that small rows do not underflow.
    int run_exponent_ = 0;   ///< It brings the measured r to its size in the run.
    int weighted_exponent_ = 0; ///< Its negative brings the raised b, times the weights, to the size of 1.
    /// log2 of the ratio between the diagonal where b is large and the smallest entry of the diagonal.
    int row_imbalance_ = 0;

    bool has_rhs_norms_ = false;
    double squared_rhs_ = 1;
    double weighted_rhs_ = 1;
};

} // namespace orime::detail
