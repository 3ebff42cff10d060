#include "solvers/multigrid/hierarchy.hpp"

#include "solvers/multigrid/coarsest.hpp"
#include "solvers/multigrid/level_scale.hpp"
#include "solvers/multigrid/spectral_radius.hpp"

namespace orime::detail {
namespace {

/// An update finds the arrays of the set-up, and so allocates none.
block_matrix<float>& with_shape(block_matrix<float>& matrix, const block_shape& shape) {
    if (!matrix.pattern) matrix = block_matrix<float>(shape);
    return matrix;
}

} // namespace

template <std::floating_point Real>
hierarchy<Real>::hierarchy(block_view<Real> finest, array<Real> near_null, int vectors,
                           const multigrid_settings& settings)
    : settings_(settings), cycle_{settings.style} {
    descend(std::move(finest), &near_null, vectors);
}

// Lanczos's method needs symmetry. Gershgorin's bound does not, and is close for diffusion with convection.
template <std::floating_point Real>
void hierarchy<Real>::prepare_smoother(const block_view<Real>& a, const array<Real>& scale, cycle_level& level) const {
    const float bound = scale_to_floats(a, scale, with_shape(level.a, a)).get();
    level.radius = std::max(1.0F, settings_.is_for_cg ? estimate_radius(level, bound, settings_.style) : bound);
}

template <std::floating_point Real>
void hierarchy<Real>::plan_step(const cycle_level& level, const array<Real>& scale, array<Real>& near_null,
                                int vectors) {
    constexpr std::size_t most_steps = 24;
    if (steps_.size() == most_steps) return;
    coarsening<Real>& step = steps_.emplace_back(level.a, scale, vectors, near_null, settings_.style);
    if (step.shrinks() || settings_.is_rehearsal)
        step.plan_products(*level.a.pattern);
    else
        steps_.pop_back();
}

template <std::floating_point Real>
void hierarchy<Real>::descend(block_view<Real> a, array<Real>* near_null, int vectors) {
    constexpr std::int64_t most_dense_rows = 300;
    array<Real> magnitude;
    array<Real> scale = find_scale(a, magnitude);
    for (std::size_t depth = 0;; ++depth) {
        cycle_level& level = near_null != nullptr ? cycle_.levels.emplace_back(a) : cycle_.levels[depth];
        if (a.rows() <= most_dense_rows) return invert_coarsest(a, scale, magnitude, settings_.is_for_cg, level);
        prepare_smoother(a, scale, level);
        if (near_null != nullptr) plan_step(level, scale, *near_null, vectors);
        if (depth == steps_.size()) return;

        const coarsening<Real>& step = steps_[depth];
        auto [r, galerkin] = step.multiply(std::move(a), scale, level.radius, magnitude);
        a = std::move(galerkin);
        array<Real> coarse_scale = find_scale(a, magnitude);
        scale_transfers(r, step.p_transposed->source, scale, coarse_scale, with_shape(level.restriction, r),
                        with_shape(level.prolongation, {step.p, r.width, r.height}));
        scale = std::move(coarse_scale);
    }
}

template class hierarchy<float>;
template class hierarchy<double>;

} // namespace orime::detail
