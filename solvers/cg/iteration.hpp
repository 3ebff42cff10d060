// Preconditioned conjugate gradients for A d = r, starting from d = 0. Both functions are recorded as graphs, and the
// scalars stay on the device. refinement.hpp supplies r = b - A x, and adds the correction d to x.
#pragma once

#include "solvers/cg/jacobi.hpp"
#include "solvers/cg/stopping_test.hpp"
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

namespace orime::detail {

template <real T>
struct cg_state {
    explicit cg_state(std::int64_t rows) : d(rows), p(rows), q(rows), r(rows) {}

    array<T> d, p, q, r;
    scalar<T> alpha, beta, pq, rz;
    scalar<T> rr; ///< The recursively updated squared norm of r, scaled as in jacobi.hpp.
    stopping_test<T> stop;
};

template <real T, class Preconditioner>
void start_cg(const device_rows& rows, const Preconditioner& m, cg_state<T>& cg) {
    // d = 0,  p = 0,  rr = r . r,  rz = r . z,  where z = M^-1 r is never stored
    std::tie(cg.rr, cg.rz) =
        rows.with("cg_restart", m, cg.r, cg.p, cg.d).sum([](auto i, auto m, auto r, auto p, auto d) {
            d[i] = T{0};
            p[i] = T{0};
            return std::make_tuple(scaled_square(m, r[i]), r[i] * precondition(m, i, r[i]));
        });
    cg.alpha = cg.beta = T{0};
    cg.stop.reset(cg.rr);
}

/// One iteration. Its update of d is left to the next, which reads p anyway, so that it moves 12 numbers for each row.
template <real T, class Preconditioner>
void iterate_cg(const device_rows& rows, const product<T>& multiply, const Preconditioner& m, cg_state<T>& cg) {
    // d = d + alpha p,  p = z + beta p
    rows.with("cg_direction", cg.alpha, cg.beta, m, cg.r, cg.p, cg.d)
        .run([](auto i, auto alpha, auto beta, auto m, auto r, auto p, auto d) {
            const auto old_p = p[i]; // NOLINT(performance-unnecessary-copy-initialization): the copy saves a load.
            const auto z = precondition(m, i, r[i]);
            d[i] += alpha * old_p;
            p[i] = z + beta * old_p;
        });

    // q = A p,  pq = p . q
    if (!multiply(cg.p, cg.q, cg.pq)) cg.pq = dot(rows, cg.p, cg.q);

    // alpha = rz / pq
    cg.alpha = cg.stop.divide_unless_breakdown(cg.rz, cg.pq);

    // r = r - alpha q,  rr = r . r,  new_rz = r . z
    const auto [rr, new_rz] =
        rows.with("cg_step", cg.alpha, m, cg.q, cg.r).sum([](auto i, auto alpha, auto m, auto q, auto r) {
            const auto new_r = r[i] - alpha * q[i];
            const auto z = precondition(m, i, new_r);
            r[i] = new_r;
            return std::make_tuple(scaled_square(m, new_r), new_r * z);
        });

    // beta = new_rz / rz
    cg.beta = new_rz / cg.rz;
    cg.rr = rr;
    cg.rz = new_rz;
    cg.stop.update(rr, cg.pq);
}

} // namespace orime::detail
