// The diagonal preconditioner as kernels apply it, together with the scaling that keeps CG within the range of T.
//
// The scale is a power of two near the square root of A's size. r and q stay near it, p and d near its inverse, and
// every scalar near 1, whatever the sizes of A and b.
#pragma once

#include <orime/record.hpp>

namespace orime::detail {

template <class T, class Weights>
struct scaled_jacobi {
    T inverse_scale;
    Weights weights; ///< An array of scale / |diagonal|. Without a preconditioner, it is the one number 1 / scale.
};
ORIME_RECORD_TEMPLATE(scaled_jacobi, inverse_scale, weights);

/// Row i of M^-1 r, given that row of r.
auto precondition(const auto& m, const auto& i, const auto& r) {
    if constexpr (requires { m.weights.size(); })
        return r * m.inverse_scale * m.weights[i];
    else
        return r * m.inverse_scale * m.weights;
}

/// One row's term of the squared norm of r / scale.
auto scaled_square(const auto& m, const auto& r) { return (r * m.inverse_scale) * (r * m.inverse_scale); }

} // namespace orime::detail
