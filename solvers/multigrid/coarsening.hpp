// The step from one level to the next. What depends on the pattern alone is kept, so that new values can reuse it.
#pragma once

#include "solvers/multigrid/transpose.hpp"

#include <optional>

namespace orime::detail {

template <std::floating_point Real>
struct coarsening {
    /// `a` has been brought to a unit diagonal by `scale`. `near_null` becomes that of the next level.
    coarsening(const block_matrix<float>& a, const array<Real>& scale, int vectors, array<Real>& near_null,
               device_kind given_style);

    /// Whether the next level is worth having.
    [[nodiscard]] bool shrinks() const;
    /// Finds the patterns of the products. It gives up smoothing P where that would fill the next level.
    void plan_products(const csr_pattern& a);

    struct products {
        block_matrix<Real> restriction; ///< This is P^T.
        block_matrix<Real> coarse;      ///< This is the Galerkin product, P^T A P.
    };
    /// `magnitude`, which level_scale.hpp explains, becomes that of the next level.
    [[nodiscard]] products multiply(block_view<Real> a, const array<Real>& scale, float radius,
                                    array<Real>& magnitude) const;

    device_kind style;
    shared_pattern strong; ///< It is null if P is not smoothed.
    array<Real> lumped;    ///< The near-null vector, if there is only one.
    block_matrix<Real> tentative;
    shared_pattern p, a_p, coarse;
    std::optional<transposition> p_transposed;

private:
    bool plan_smoothed(const csr_pattern& a);
};

extern template struct coarsening<float>;
extern template struct coarsening<double>;

} // namespace orime::detail
