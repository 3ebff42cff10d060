// The steps between runs of CG: they take its right-hand side from the user's b and x, and its result to x.
#pragma once

#include "solvers/cg/iteration.hpp"
#include "solvers/cg/preconditioner.hpp"
#include "solvers/cg/scaling.hpp"

#include <algorithm>
#include <array>

namespace orime::detail {

/// The true residual of x, and how the run that led to it ended. D is the diagonal.
struct residual_report {
    double relative = 0;           ///< |r| / |b|, or infinity.
    double weighted = 0;           ///< |r / D| / |b / D|, which no row dominates by its mere size.
    double squared_residual = 0;   ///< Of r / root, with b scaled to root.
    double squared_right_side = 0; ///< Likewise.
    double curvature = 1;          ///< p . A p in the last pass, times A's sign: positive unless CG broke down.
    double least = 0;              ///< As in cg_state.
    double dip = 0;                ///< Likewise, without the sign.
};

/// Given and Vector are arrays or spans.
template <real T>
class scaled_system {
public:
    explicit scaled_system(const device_rows& rows) : rows_(rows), cg_(rows.count), kept_(rows.count) {}

    [[nodiscard]] const device_rows& rows() const { return rows_; }
    [[nodiscard]] const conditioning<T>& known() const { return *known_; }

    /// Records the product as it is now, and drops what was recorded before.
    void adopt(const product<T>& multiply, std::shared_ptr<const conditioning<T>> known) {
        plain_.reset();
        jacobi_.reset();
        if (known_ && known != known_) set_to_zero(cg_.q); // An operator may leave rows unwritten.
        multiply_ = multiply;
        known_ = std::move(known);
        multiply_x_ = record([&] { multiply_(cg_.d, cg_.q, unused_); });
    }

    /// Takes each usual step once on zeros, so that compiling and allocating belong to the set-up.
    void build_kernels() {
        survey(std::as_const(cg_.d), std::as_const(cg_.r), 0);
        measure(std::as_const(kept_), cg_.r, false, false);
        start(false);
        iterate(0, 1, 0);
    }

    /// Forgets the last solve, and chooses the scale. Gives the largest magnitudes in b and x; NaN counts as infinity.
    template <class Given, class Vector>
    std::pair<double, double> begin(const Given& b, const Vector& x) {
        correction_share_ = 0;
        has_right_side_ = false;
        std::array<double, 8> largest = survey(b, x, 0);
        if (largest[0] == 0 || std::isinf(largest[0])) return {largest[0], largest[1]};
        exponent_ = known_->root_exponent - std::ilogb(largest[0]);
        const bool is_in_range = largest[2] >= cast<double>(limits::min()) && std::isfinite(largest[2]);
        if (!is_in_range) largest = survey(b, x, exponent_);
        const int weighted = exponent_of(largest[2]) + (is_in_range ? exponent_ : 0);
        hiding_exponent_ = exponent_of(known_->largest_weight) + known_->root_exponent - weighted;
        lift_ = std::max(0, hiding_exponent_ / 2 - 16);
        weighted_exponent_ = weighted + lift_;
        return {largest[0], largest[1]};
    }

    /// Whether b is so much on the large rows that they could hide the small ones.
    [[nodiscard]] bool may_hide_rows() const { return hiding_exponent_ >= 8; }

    /// Adds the correction, if there is one, to x; with `keep`, restore() can undo that. Then sets r to b - A x,
    /// scaled.
    template <class Given, class Vector>
    residual_report measure(const Given& b, Vector& x, bool x_is_zero, bool keep) {
        if (!x_is_zero) {
            const power_of_two<T> up(exponent_ + lift_);
            const power_of_two<T> down(-exponent_ - lift_ - boost_);
            rows_
                .with("cg_correct", correction_share_, keep, down.first, down.second, up.first, up.second, cg_.alpha,
                      std::as_const(cg_.p), cg_.d, kept_, x)
                .run([](auto i, auto share, auto keep, auto down1, auto down2, auto up1, auto up2, auto alpha, auto p,
                        auto d, auto kept, auto x) {
                    when(keep, [&] { kept[i] = x[i]; });
                    when(share > 0, [&] { x[i] += share * (d[i] + alpha * p[i]) * down1 * down2; });
                    d[i] = x[i] * up1 * up2;
                });
            multiply_x_.run();
        }
        x_is_zero_ = x_is_zero;
        const auto report = [&](const scalar<T>& rr, const scalar<T>& weighted_rr, const scalar<T>& bb,
                                const scalar<T>& weighted_bb) {
            return report_of(fetch(rr, weighted_rr, bb, weighted_bb, cg_.pq, cg_.rz, cg_.least, cg_.dip));
        };
        // The sums of b are those of the residual of zero, and a solve needs them once.
        const auto [first, weighted_first] = set_residual(b, x_is_zero || !has_right_side_);
        if (x_is_zero || has_right_side_) return report(first, weighted_first, first, weighted_first);
        const auto [rr, weighted_rr] = set_residual(b, false);
        return report(rr, weighted_rr, first, weighted_first);
    }

    /// Gives each fixed unknown its value. With `keep`, restore() can undo that.
    template <class Given, class Vector>
    void fix_unknowns(const Given& b, Vector& x, bool keep) {
        rows_.with("cg_fix", keep, known_->fixed.value(), b, kept_, x)
            .run([](auto i, auto keep, auto fixed, auto b, auto kept, auto x) {
                when(keep, [&] { kept[i] = x[i]; });
                when(fixed[i] != T{0}, [&] { x[i] = b[i] / fixed[i]; });
            });
    }

    [[nodiscard]] const array<T>& kept() const { return kept_; }

    template <class Vector>
    void assign(Vector& x, const array<T>& values) const {
        rows_.with("cg_assign", values, x).run([](auto i, auto values, auto x) { x[i] = values[i]; });
    }
    template <class Vector>
    void restore(Vector& x) const {
        assign(x, kept_);
    }
    template <class Vector>
    void set_to_zero(Vector& x) const {
        rows_.with("cg_zero", x).run([](auto i, auto x) { x[i] = 0; });
    }

    /// Begins a run from the residual that was measured last. A weighted run is for the rows that others hide.
    void start(bool is_weighted) {
        boost_ = -lift_;
        if (is_weighted || known_->fixed) {
            const scalar<T> largest = clear_settled_rows(is_weighted);
            if (is_weighted) boost_ = known_->root_exponent - exponent_of(cast<double>(largest.get()));
        }
        if (boost_ != 0) {
            const power_of_two<T> up(boost_);
            rows_.with("cg_boost", up.first, up.second, cg_.r).run([](auto i, auto up1, auto up2, auto r) {
                r[i] = r[i] * up1 * up2;
            });
        }
        uses_jacobi_ = is_weighted || known_->starts_with_jacobi();
        graphs().start.run();
    }

    /// Iterates until cg_state::rr is at most `target`, or CG breaks down. A second call goes on from there. The next
    /// measure adds `share` times the result to x.
    run_result iterate(double target, std::int64_t limit, T share) {
        cg_.target = static_cast<T>(target);
        correction_share_ = share;
        return graphs().pass.run_until(cg_.done, limit);
    }

    /// The target for this run at which both residuals are sure to be within `rtol`.
    [[nodiscard]] double target_for_both(double rtol) const {
        const int weight_exponent = exponent_of(known_->largest_weight) + 1;
        const double weighted = std::ldexp(rtol * std::sqrt(weighted_right_side_),
                                           weighted_exponent_ - weight_exponent + boost_ - known_->root_exponent);
        return square(std::min(weighted, std::ldexp(rtol * std::sqrt(squared_right_side_), lift_ + boost_)));
    }

    /// |r| / |b| by CG's recurrence.
    double updated_residual() const {
        return std::ldexp(std::sqrt(cast<double>(cg_.rr.get()) / squared_right_side_), -lift_ - boost_);
    }

    // The next two are Rayleigh quotients v . A v / v . D v, which lie near zero for a v near A's null space.
    [[nodiscard]] double quotient_of_direction(double curvature) const { return curvature / diagonal_norm(cg_.p); }
    /// For the x that was measured last.
    [[nodiscard]] double quotient_of_solution() const {
        return x_is_zero_ ? 1 : cast<double>(dot(rows_, cg_.d, cg_.q).get()) / diagonal_norm(cg_.d);
    }

private:
    using limits = std::numeric_limits<T>;

    static auto square(const auto& value) { return value * value; }
    static auto magnitude(const auto& value) { return select(isnan(value), limits::infinity(), abs(value)); }

    const cg_graphs& graphs() {
        std::optional<cg_graphs>& chosen = uses_jacobi_ ? jacobi_ : plain_;
        if (chosen) return *chosen;
        const T unit = two_to_the<T>(-known_->root_exponent);
        const bool is_negative = known_->sign == definiteness::negative;
        return chosen.emplace(uses_jacobi_ ? record_iteration(rows_, cg_, multiply_, known_->weights, unit, is_negative)
                                           : record_iteration(rows_, cg_, multiply_, unit, unit, is_negative));
    }

    /// The largest magnitudes in b, in x, and in b times the weights and 2^exponent.
    template <class Given, class Vector>
    std::array<double, 8> survey(const Given& b, const Vector& x, int exponent) {
        const power_of_two<T> up(exponent);
        const auto [in_b, in_x, weighted] =
            rows_.with("cg_survey", up.first, up.second, known_->weights, b, x)
                .max([](auto i, auto up1, auto up2, auto weights, auto b, auto x) {
                    return std::make_tuple(magnitude(b[i]), magnitude(x[i]), magnitude(b[i] * up1 * up2 * weights[i]));
                });
        return fetch(in_b, in_x, weighted);
    }

    [[nodiscard]] T lifted_unit() const { return two_to_the<T>(-known_->root_exponent - lift_); }

    /// r = b - q, or b alone. Gives the squares of its plain and its weighted norm.
    template <class Given>
    auto set_residual(const Given& b, bool x_is_zero) {
        const power_of_two<T> up(exponent_ + lift_);
        return rows_
            .with("cg_residual", x_is_zero, up.first, up.second, lifted_unit(), two_to_the<T>(-weighted_exponent_),
                  known_->weights, b, std::as_const(cg_.q), cg_.r)
            .sum([](auto i, auto x_is_zero, auto up1, auto up2, auto unit, auto weighted_unit, auto weights, auto b,
                    auto q, auto r) {
                const auto left = b[i] * up1 * up2 - select(x_is_zero, T{0}, q[i]);
                r[i] = left;
                return std::make_tuple(square(left * unit), square(left * weights[i] * weighted_unit));
            });
    }

    /// The largest entry keeps a residual whose square underflows from passing as zero.
    [[nodiscard]] double norm_of_residual(double rr) const {
        if (!std::isfinite(rr)) return std::numeric_limits<double>::infinity();
        if (rr >= cast<double>(limits::min())) return std::sqrt(rr);
        const scalar<T> largest = rows_.with("cg_largest", lifted_unit(), cg_.r).max([](auto i, auto unit, auto r) {
            return abs(r[i] * unit);
        });
        return std::max(std::sqrt(rr), cast<double>(largest.get()));
    }

    /// Clears r in the fixed rows, so that CG stays out of their columns. With `clears_noise`, it does so too in rows
    /// that are within their own rounding, which in a huge row would drown the others. Gives the largest that is left.
    scalar<T> clear_settled_rows(bool clears_noise) {
        const T noise = clears_noise && !x_is_zero_ ? 4 * limits::epsilon() : T{0};
        return rows_
            .with("cg_settle", noise, two_to_the<T>(known_->root_exponent), known_->fixed.has_value(),
                  known_->fixed ? *known_->fixed : known_->weights, known_->weights, std::as_const(cg_.d), cg_.r)
            .max([](auto i, auto noise, auto root, auto has_fixed, auto fixed, auto weights, auto x, auto r) {
                const auto is_noise = abs(r[i]) <= abs(x[i]) / weights[i] * root * noise;
                r[i] = select(is_noise | (has_fixed & (fixed[i] != T{0})), T{0}, r[i]);
                return magnitude(r[i]);
            });
    }

    [[nodiscard]] double diagonal_norm(const array<T>& v) const {
        return cast<double>(
            rows_.with("cg_norm", two_to_the<T>(known_->root_exponent), known_->weights, v)
                .sum([](auto i, auto root, auto weights, auto v) { return v[i] / weights[i] * root * v[i]; })
                .get());
    }

    /// Several scalars for the price of one wait.
    template <class... Scalars>
    std::array<double, 8> fetch(const Scalars&... scalars) {
        loop(1).named("cg_report").on(rows_.device).with(report_, scalars...).run([](auto, auto out, auto... values) {
            int next = 0;
            ((out[next++] = values), ...);
        });
        std::array<double, 8> values{};
        std::ranges::transform(report_.read(), values.begin(), cast<double>);
        return values;
    }

    residual_report report_of(const std::array<double, 8>& values) {
        const auto [rr, weighted_rr, bb, weighted_bb, pq, rz, least, dip] = values;
        if (!std::exchange(has_right_side_, true)) {
            squared_right_side_ = bb;
            weighted_right_side_ = weighted_bb;
        }
        residual_report report{norm_of_residual(rr) / std::sqrt(squared_right_side_),
                               std::sqrt(weighted_rr / weighted_right_side_), rr, squared_right_side_};
        const bool has_iterated = std::exchange(correction_share_, T{0}) > 0;
        if (has_iterated && !(rz < cast<double>(limits::min()))) // An underflow says nothing about A.
            report.curvature = known_->sign == definiteness::negative ? -pq : pq;
        report.least = least;
        report.dip = std::abs(dip);
        return report;
    }

    device_rows rows_;
    cg_state<T> cg_;
    array<T> kept_;
    array<T> report_{8};
    scalar<T> unused_;
    product<T> multiply_;
    std::shared_ptr<const conditioning<T>> known_;
    graph multiply_x_; ///< q = A d, where d holds the scaled x between runs.
    std::optional<cg_graphs> plain_, jacobi_;
    bool uses_jacobi_ = false;
    bool x_is_zero_ = false;
    T correction_share_ = 0;

    // These are exponents of two.
    int exponent_ = 0;          ///< Takes b to the size of root.
    int hiding_exponent_ = 0;   ///< Of the diagonal where b is, over the smallest.
    int lift_ = 0;              ///< Raises b further while it is measured, so that hidden rows do not underflow.
    int boost_ = 0;             ///< Takes r from there to its size in the run.
    int weighted_exponent_ = 0; ///< Of the lifted b times the weights.

    bool has_right_side_ = false;
    double squared_right_side_ = 1;
    double weighted_right_side_ = 1;
};

} // namespace orime::detail
