// The step from one level to the next. What depends on the pattern alone is kept, so that new values can reuse it.
//
// A rank computes its own rows of P and of A P. It then gets all rows of both in which P reaches its coarse nodes, and
// sums their Galerkin product in the order of one device.
#pragma once

#include "solvers/multigrid/shared_rows.hpp"
#include "solvers/multigrid/transpose.hpp"

#include <optional>

namespace orime::detail {

template <std::floating_point Real>
class coarsening {
public:
    /// `a` has been brought to a unit diagonal by `scale`. `near_null` becomes that of the next level's own nodes.
    coarsening(const block_matrix<float>& a, const node_window& nodes, const array<Real>& scale, int vectors,
               array<Real>& near_null, device_kind style);

    /// Whether the next level is worth having.
    [[nodiscard]] bool shrinks() const;
    /// Finds the patterns of the products, and the members below. It gives up smoothing P where that would fill the
    /// next level.
    void plan_products(const csr_pattern& a);

    struct products {
        block_matrix<Real> restriction; ///< This is P^T.
        block_matrix<Real> coarse;      ///< This is the Galerkin product, P^T A P.
    };
    /// `magnitude`, which level_scale.hpp explains, becomes that of the next level.
    [[nodiscard]] products multiply(block_view<Real> a, const array<Real>& scale, float radius,
                                    array<Real>& magnitude) const;

    node_window coarse_nodes;
    node_window restricted;  ///< These fine nodes are the columns of P^T.
    node_window prolongated; ///< These coarse nodes are the columns of `prolongation`.
    shared_pattern prolongation;
    std::optional<transposition> p_transposed;

private:
    bool plan_smoothed(const csr_pattern& a);
    void plan_restriction();

    device_kind style_;
    bool may_be_unsorted_; ///< No rank searches in the rows of A P.
    node_window nodes_;
    shared_pattern strong_; ///< It is null if P is not smoothed.
    array<Real> lumped_;    ///< The near-null vector, if there is only one.
    std::optional<block_view<Real>> tentative_;
    shared_pattern p_, a_p_, galerkin_, coarse_;
    row_import p_near_, p_restricted_, a_p_restricted_;
};

extern template class coarsening<float>;
extern template class coarsening<double>;

} // namespace orime::detail
