// What a Krylov method shares with the code around it. The method solves A d = r from d = 0, and its two steps are
// recorded as graphs, with the scalars on the device. scaled_system.hpp supplies r = b - A x, and adds the correction
// d + alpha p to x.
#pragma once

#include "solvers/krylov/jacobi.hpp"
#include "solvers/krylov/stopping_test.hpp"
#include "solvers/sparse/product.hpp"

#include <orime/graph.hpp>

namespace orime::detail {

/// A vector takes no memory until a loop uses it.
template <real T>
struct krylov_state {
    explicit krylov_state(std::int64_t rows) : d(rows), p(rows), q(rows), r(rows), z(rows), v(rows), shadow(rows) {}

    array<T> d, p, q, r, z;
    array<T> v, shadow; ///< Only BiCGStab has these.
    scalar<T> alpha;
    scalar<T> pq, rz;       ///< CG's p . A p and r . z. BiCGStab leaves them at 1.
    scalar<T> rr;           ///< The recursively updated squared norm of r, scaled as in jacobi.hpp.
    scalar<int> breakdowns; ///< The runs of this solve that have broken down so far.
    stopping_test<T> stop;
};

template <real T>
struct krylov_operators {
    const device_rows& rows;
    const product<T>& multiply;
    /// Launches z = M^-1 r, for a preconditioner that is not diagonal. `size` is near r . |D|^-1 r.
    std::function<void(const array<T>& r, const scalar<T>& size, array<T>& z)> precondition;
};

struct krylov_graphs {
    graph start;
    graph iteration;
};

} // namespace orime::detail
