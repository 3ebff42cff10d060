// Preconditioned CG on A d = r, as graphs.
//
// With `root` near the square root of A's size, r and q stay near root, p and d near 1 / root, and every scalar
// near 1, whatever the scale of A and b.
#pragma once

#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

#include <orime/graph.hpp>
#include <orime/loop.hpp>

#include <limits>

namespace orime::detail {

template <real T>
struct cg_state {
    explicit cg_state(std::int64_t rows) : d(rows), p(rows), q(rows), r(rows) {}

    array<T> d, p, q, r;
    scalar<T> alpha, beta, pq, rz;
    scalar<T> rr;    ///< The recursively updated squared norm of r / root.
    scalar<T> least; ///< The smallest rr of this run.
    /// The smallest rr after which the residual rose tenfold, or infinity. A vast rise means that x has left along the
    /// null space, and that the recurrence is no longer true: the value is then negated, and stays.
    scalar<T> dip;
    scalar<T> target; ///< The run ends when rr is at most this, or when CG breaks down.
    scalar<bool> done;
};

struct cg_graphs {
    graph start; ///< Begins a run from r.
    graph pass;  ///< One iteration.
};

/// A preconditioner's weight: one for each row, or one for all.
template <class Weights, class Index>
auto weight_at(const Weights& weights, const Index& i) {
    if constexpr (requires { weights.size(); })
        return weights[i];
    else
        return weights;
}

/// One row's terms of r . r and r . z.
auto residual_terms(auto r, auto unit, auto weight) {
    return std::make_tuple((r * unit) * (r * unit), r * (r * unit * weight));
}

// Each of these three is one scalar step, where the operators of scalars would make several.
template <real T>
struct step_length {
    auto operator()(const auto& is_negative, const auto& pq, const auto& rz) const {
        return select(select(is_negative, -pq, pq) > T{0}, rz / pq, T{0});
    }
};
template <real T>
struct ends_run {
    auto operator()(const auto& is_negative, const auto& pq, const auto& rr, const auto& target) const {
        return select(select(is_negative, -pq, pq) > T{0}, !(rr > target), true);
    }
};
template <real T>
struct updated_dip {
    auto operator()(const auto& vast_rise, const auto& rr, const auto& least, const auto& dip) const {
        const auto latest = select(rr > least * vast_rise, -least, select(rr > least * 100, least, dip));
        return select(dip < T{0}, dip, latest);
    }
};

/// `weights` is root / |diagonal| as an array, or 1 / root for no preconditioner, and `unit` is 1 / root.
/// For a negative definite A, alpha is negative, and all else is as for -A.
template <real T, class Weights>
cg_graphs record_iteration(const device_rows& rows, cg_state<T>& cg, const product<T>& multiply, const Weights& weights,
                           T unit, bool is_negative) {
    const T vast_rise = 1 / sqrt(std::numeric_limits<T>::epsilon());
    const auto start = [&] {
        std::tie(cg.rr, cg.rz) = rows.with("cg_restart", unit, weights, cg.r, cg.p, cg.d)
                                     .sum([](auto i, auto unit, auto weights, auto r, auto p, auto d) {
                                         d[i] = T{0};
                                         p[i] = T{0};
                                         return residual_terms(r[i], unit, weight_at(weights, i));
                                     });
        cg.alpha = cg.beta = T{0};
        cg.least = cg.rr;
        cg.dip = std::numeric_limits<T>::infinity();
        cg.done = false;
    };
    // The update of d waits for the next pass, which reads p anyway. The vectors then cost 12 accesses to a row.
    const auto pass = [&] {
        // d += alpha p,  p = z + beta p,  where z is the preconditioned r
        rows.with("cg_direction", cg.alpha, cg.beta, unit, weights, cg.r, cg.p, cg.d)
            .run([](auto i, auto alpha, auto beta, auto unit, auto weights, auto r, auto p, auto d) {
                // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the copy of a number saves a load.
                const auto old = p[i];
                const auto z = r[i] * unit * weight_at(weights, i);
                d[i] += alpha * old;
                p[i] = z + beta * old;
            });

        // q = A p,  alpha = r . z / p . q
        if (!multiply(cg.p, cg.q, cg.pq)) cg.pq = dot(rows, cg.p, cg.q);
        cg.alpha = call_on_device<step_length<T>>(is_negative, cg.pq, cg.rz);

        // r -= alpha q,  beta = the new r . z / the old one
        const auto [rr, rz] = rows.with("cg_step", cg.alpha, unit, weights, cg.q, cg.r)
                                  .sum([](auto i, auto alpha, auto unit, auto weights, auto q, auto r) {
                                      const auto weight = weight_at(weights, i);
                                      r[i] -= alpha * q[i];
                                      return residual_terms(r[i], unit, weight);
                                  });
        cg.beta = rz / cg.rz;
        cg.rr = rr;
        cg.rz = rz;
        cg.dip = call_on_device<updated_dip<T>>(vast_rise, rr, cg.least, cg.dip);
        cg.least = min(cg.least, rr);
        cg.done = call_on_device<ends_run<T>>(is_negative, cg.pq, rr, cg.target);
    };
    return {record(start), record(pass)};
}

} // namespace orime::detail
