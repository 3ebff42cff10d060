// Builds the levels of a V-cycle by smoothed aggregation, in the precision Real.
#pragma once

#include "solvers/multigrid/coarsening.hpp"
#include "solvers/multigrid/v_cycle.hpp"

namespace orime::detail {

struct multigrid_settings {
    device_kind style;
    bool is_for_cg = true;     ///< The matrix is then symmetric.
    bool is_rehearsal = false; ///< No loop will run, so it must take one step down whatever the counts say.
};

template <std::floating_point Real>
class hierarchy {
public:
    /// `finest` has a positive diagonal, and no dense rows. `near_null` has `vectors` numbers for each row.
    hierarchy(block_view<Real> finest, node_window nodes, array<Real> near_null, int vectors,
              const multigrid_settings& settings);

    /// Computes all levels for new values on the same pattern, with the same aggregates.
    void update(block_view<Real> finest) { descend(std::move(finest), nullptr, 0); }

    [[nodiscard]] v_cycle& cycle() { return cycle_; }
    [[nodiscard]] const v_cycle& cycle() const { return cycle_; }

private:
    /// With `near_null`, it also plans the levels.
    void descend(block_view<Real> a, array<Real>* near_null, int vectors);
    void prepare_smoother(const block_view<Real>& a, const array<Real>& scale, cycle_level& level) const;
    void plan_step(cycle_level& level, const array<Real>& scale, array<Real>& near_null, int vectors);

    multigrid_settings settings_;
    node_window nodes_;
    v_cycle cycle_;
    std::deque<coarsening<Real>> steps_;
};

extern template class hierarchy<float>;
extern template class hierarchy<double>;

} // namespace orime::detail
