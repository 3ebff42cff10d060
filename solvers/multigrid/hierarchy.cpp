#include "solvers/multigrid/hierarchy.hpp"

#include "solvers/multigrid/coarsest.hpp"
#include "solvers/multigrid/level_scale.hpp"
#include "solvers/multigrid/spectral_radius.hpp"

namespace orime::detail {

template <std::floating_point Real>
hierarchy<Real>::hierarchy(block_view<Real> finest, node_window nodes, array<Real> near_null, int vectors,
                           const multigrid_settings& settings)
    : settings_(settings), nodes_(std::move(nodes)), cycle_{settings.style} {
    descend(std::move(finest), &near_null, vectors);
}

// Lanczos's method needs symmetry. Gershgorin's bound does not, and is close for diffusion with convection.
// By Weyl's inequality, a small change in the matrix moves no eigenvalue by more than its norm.
template <std::floating_point Real>
void hierarchy<Real>::prepare_smoother(const block_view<Real>& a, const array<Real>& scale, cycle_level& level) const {
    constexpr float most_drift = 0.06F; // Of the radius.
    if (!level.a.pattern) level.a = block_matrix<float>(a);
    const float earlier_drift = std::exchange(level.drift, HUGE_VALF); // An update may be interrupted.
    const level_norms norms = scale_to_floats(a, scale, level.a);
    const auto bound = static_cast<float>(level.nodes.largest(norms.of_matrix));
    const auto change = static_cast<float>(level.nodes.largest(norms.of_change));
    const bool is_near = settings_.is_for_cg && earlier_drift + change <= most_drift * level.radius;
    if (is_near)
        level.radius += change;
    else
        level.radius = std::max(1.0F, settings_.is_for_cg ? estimate_radius(level, bound, settings_.style) : bound);
    level.drift = is_near ? earlier_drift + change : 0;
}

template <std::floating_point Real>
void hierarchy<Real>::plan_step(cycle_level& level, const array<Real>& scale, array<Real>& near_null, int vectors) {
    constexpr std::size_t most_steps = 24;
    if (steps_.size() == most_steps) return;
    coarsening<Real>& step = steps_.emplace_back(level.a, level.nodes, scale, vectors, near_null, settings_.style);
    if (!step.shrinks() && !settings_.is_rehearsal) return steps_.pop_back();
    step.plan_products(*level.a.pattern);
    level.restricted = step.restricted;
    level.prolongated = step.prolongated;
    near_null = step.coarse_nodes.fetch(std::move(near_null), 0, vectors * vectors);
}

template <std::floating_point Real>
void hierarchy<Real>::descend(block_view<Real> a, array<Real>* near_null, int vectors) {
    constexpr std::int64_t most_dense_rows = 300;
    array<Real> magnitude;
    array<Real> scale = find_scale(a, magnitude);
    nodes_.refresh(scale, a.height);
    for (std::size_t depth = 0;; ++depth) {
        const node_window& nodes = depth == 0 ? nodes_ : steps_[depth - 1].coarse_nodes;
        cycle_level& level = near_null != nullptr ? cycle_.levels.emplace_back(a, nodes) : cycle_.levels[depth];
        if (nodes.total() * a.height <= most_dense_rows)
            return invert_coarsest(a, scale, magnitude, settings_.is_for_cg, level);
        prepare_smoother(a, scale, level);
        if (near_null != nullptr) plan_step(level, scale, *near_null, vectors);
        if (depth == steps_.size()) return;

        const coarsening<Real>& step = steps_[depth];
        // The products need the most memory, so an update does not keep the old transfers beside them.
        level.restriction = level.prolongation = {};
        auto [r, galerkin] = step.multiply(std::move(a), scale, level.radius, magnitude);
        a = std::move(galerkin);
        array<Real> coarse_scale = find_scale(a, magnitude), room;
        step.coarse_nodes.refresh(coarse_scale, a.height);
        scale = step.restricted.fetch(std::move(scale), nodes.below(), r.width);
        level.restriction = block_matrix<float>(r);
        level.prolongation = block_matrix<float>({step.prolongation, r.width, r.height});
        scale_transfers(r, step.p_transposed->source, scale,
                        step.prolongated.fetch(coarse_scale, step.coarse_nodes.below(), a.height, room),
                        level.restriction, level.prolongation);
        scale = std::move(coarse_scale);
    }
}

template class hierarchy<float>;
template class hierarchy<double>;

} // namespace orime::detail
