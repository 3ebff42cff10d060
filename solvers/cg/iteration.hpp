// Preconditioned CG on A d = r, and the steps that take its right-hand side from, and its solution to, the user's.
//
// With `root` near the square root of A's size, r and q stay near root, p and d near 1 / root, and every scalar
// near 1, whatever the scale of A and b.
#pragma once

#include "solvers/cg/scaling.hpp"
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

#include <orime/graph.hpp>
#include <orime/loop.hpp>

#include <algorithm>
#include <array>
#include <limits>

namespace orime::detail {

/// A preconditioner's weight: one for each row, or one for all.
template <class Weights, class Index>
auto weight_at(const Weights& weights, const Index& i) {
    if constexpr (requires { weights.size(); })
        return weights[i];
    else
        return weights;
}

/// Sums of squares are of r / root and of the scaled b / root.
struct residual_report {
    double squared_residual;
    double largest_residual;
    double squared_right_side;
    double curvature; ///< p . A p in the last pass: positive unless CG broke down.
};

/// Vector is an array or a span.
template <real T>
class cg_iteration {
public:
    /// `weights` is root / diagonal as an array, or 1 / root for no preconditioner.
    template <class Weights>
    cg_iteration(const device_rows& rows, const product<T>& multiply, const Weights& weights, int root_exponent)
        : rows_(rows), root_exponent_(root_exponent), unit_(two_to_the<T>(-root_exponent)), d_(rows.count),
          p_(rows.count), q_(rows.count), r_(rows.count) {
        multiply_ = record([&] {
            if (!multiply(p_, q_, pq_)) pq_ = dot(rows_, p_, q_);
        });
        restart_ = record([&] { record_restart(weights); });
        pass_ = record([&] { record_pass(weights); });
        build_kernels();
    }

    [[nodiscard]] const device_rows& rows() const { return rows_; }

    /// The largest magnitudes in b and in x. NaN counts as infinity.
    template <class Given, class Vector>
    std::pair<double, double> survey(const Given& b, const Vector& x) {
        const auto [in_b, in_x] = rows_.with("cg_survey", b, x).max([](auto i, auto b, auto x) {
            return std::make_tuple(magnitude(b[i]), magnitude(x[i]));
        });
        const std::array<double, 4> values = fetch(in_b, in_x);
        return {values[0], values[1]};
    }

    /// Chooses the factor that takes b to the size of root, and forgets the last solve.
    void begin(double largest_in_b) {
        exponent_ = root_exponent_ - std::ilogb(largest_in_b);
        correction_share_ = 0;
    }

    /// Adds the correction, if there is one, to x. Then sets r to the scaled b - A x, and starts CG anew.
    template <class Given, class Vector>
    residual_report restart(const Given& b, Vector& x, bool x_is_zero) {
        const power_of_two<T> up(exponent_);
        if (!x_is_zero) {
            const power_of_two<T> down(-exponent_);
            rows_.with("cg_correct", correction_share_, down.first, down.second, up.first, up.second, alpha_, d_, p_, x)
                .run([](auto i, auto share, auto down1, auto down2, auto up1, auto up2, auto alpha, auto d, auto p,
                        auto x) {
                    when(share > 0, [&] { x[i] += share * (d[i] + alpha * p[i]) * down1 * down2; });
                    p[i] = x[i] * up1 * up2;
                });
            multiply_.run();
        }
        const auto [bb, largest] =
            rows_.with("cg_residual", x_is_zero, up.first, up.second, unit_, b, q_, r_)
                .reduce(std::tuple(op::sum, op::max),
                        [](auto i, auto x_is_zero, auto up1, auto up2, auto unit, auto b, auto q, auto r) {
                            const auto scaled = b[i] * up1 * up2;
                            r[i] = scaled - select(x_is_zero, T{0}, q[i]);
                            return std::make_tuple(square(scaled * unit), magnitude(r[i] * unit));
                        });
        restart_.run();
        const std::array<double, 4> values = fetch(rr_, largest, bb, curvature_);
        const bool iterated = std::exchange(correction_share_, T{0}) > 0;
        return {values[0], values[1], values[2], iterated ? values[3] : 1};
    }

    /// Iterates until the recurrence's squared residual is at most `target`, or CG breaks down. A second call goes
    /// on from there. The next restart adds `share` times the result to x.
    run_result iterate(double target, std::int64_t limit, T share) {
        target_ = static_cast<T>(target);
        correction_share_ = share;
        return pass_.run_until(done_, limit);
    }

    /// The recurrence's.
    double squared_residual() { return cast<double>(rr_.get()); }

private:
    static auto square(const auto& value) { return value * value; }
    static auto magnitude(const auto& value) {
        return select(isnan(value), std::numeric_limits<T>::infinity(), abs(value));
    }

    // The update of d waits for the next pass, which reads p anyway. The vectors then cost 12 accesses to a row.
    template <class Weights>
    void record_pass(const Weights& weights) {
        // d += alpha p,  p = z + beta p,  where z is the preconditioned r
        rows_.with("cg_direction", alpha_, beta_, unit_, weights, r_, p_, d_)
            .run([](auto i, auto alpha, auto beta, auto unit, auto weights, auto r, auto p, auto d) {
                const auto old = p[i];
                const auto z = r[i] * unit * weight_at(weights, i);
                d[i] += alpha * old;
                p[i] = z + beta * old;
            });

        // q = A p,  alpha = r . z / p . q
        multiply_.run();
        const scalar<bool> sound = pq_ > T{0};
        alpha_ = select(sound, rz_ / pq_, T{0});
        curvature_ = select(rz_ < std::numeric_limits<T>::min(), T{1}, pq_); // An underflow says nothing about A.

        // r -= alpha q,  beta = the new r . z / the old one
        const auto [rr, rz] = rows_.with("cg_step", alpha_, unit_, weights, q_, r_)
                                  .sum([](auto i, auto alpha, auto unit, auto weights, auto q, auto r) {
                                      const auto weight = weight_at(weights, i);
                                      r[i] -= alpha * q[i];
                                      return residual_terms(r[i], unit, weight);
                                  });
        beta_ = rz / rz_;
        rr_ = rr;
        rz_ = rz;
        done_ = !(sound & (rr > target_));
    }

    template <class Weights>
    void record_restart(const Weights& weights) {
        std::tie(rr_, rz_) = rows_.with("cg_restart", unit_, weights, r_, p_, d_)
                                 .sum([](auto i, auto unit, auto weights, auto r, auto p, auto d) {
                                     d[i] = T{0};
                                     p[i] = T{0};
                                     return residual_terms(r[i], unit, weight_at(weights, i));
                                 });
        alpha_ = beta_ = T{0};
        done_ = false;
    }

    /// One row's terms of r . r and r . z.
    static auto residual_terms(auto r, auto unit, auto weight) {
        return std::make_tuple(square(r * unit), r * (r * unit * weight));
    }

    /// Several scalars for the price of one wait.
    template <class... Scalars>
    std::array<double, 4> fetch(const Scalars&... scalars) {
        loop(1).named("cg_report").on(rows_.device).with(report_, scalars...).run([](auto, auto out, auto... values) {
            int next = 0;
            ((out[next++] = values), ...);
        });
        std::array<double, 4> values{};
        std::ranges::transform(report_.read(), values.begin(), cast<double>);
        return values;
    }

    /// Takes each step once on zeros, so that compiling and allocating belong to the set-up.
    void build_kernels() {
        survey(std::as_const(d_), std::as_const(r_));
        restart(std::as_const(d_), r_, false);
        iterate(0, 1, 0);
    }

    device_rows rows_;
    int root_exponent_;
    T unit_;           ///< 1 / root
    int exponent_ = 0; ///< b is scaled by 2 to this power.
    T correction_share_ = 0;
    array<T> d_, p_, q_, r_;
    array<T> report_{4};
    scalar<T> alpha_, beta_, pq_, rr_, rz_, curvature_, target_;
    scalar<bool> done_;
    graph multiply_, restart_, pass_;
};

} // namespace orime::detail
