#include "solvers/multigrid/v_cycle.hpp"

#include "solvers/multigrid/level_product.hpp"

namespace orime::detail {
namespace {

/// Two steps of Chebyshev's iteration of the fourth kind (Lottes, 2023), as one polynomial:
/// out = base + factor r + gain A r. It still damps eigenvalues that lie a quarter above its bound.
level_product smoother(const array<float>* base, const array<float>& r, float radius) {
    const float bound = 1.05F * radius;
    return {base, 4 / bound, &r, -16 / (5 * bound * bound)};
}

} // namespace

void v_cycle::launch(std::size_t depth) {
    cycle_level& own = levels[depth];
    if (!own.a.pattern) {
        level_product{}.launch(own.restriction, own.b, own.r, style);
        return level_product{}.launch(own.prolongation, own.r, own.x, style);
    }
    const auto with_a = [&](const level_product& product, array<float>& vector, array<float>& out) {
        own.nodes.refresh(vector, own.shape.height);
        product.launch(own.a, vector, out, style);
    };
    with_a(smoother(nullptr, own.b, own.radius), own.b, own.x);
    if (depth + 1 == levels.size()) return;

    cycle_level& next = levels[depth + 1];
    const level_product residual{.base = &own.b, .gain = -1};
    with_a(residual, own.x, own.r);
    level_product{}.launch(own.restriction,
                           own.restricted.fetch(own.r, own.nodes.below(), own.shape.height, own.restricted_r), next.b,
                           style);
    launch(depth + 1);
    level_product{.base = &own.x}.launch(
        own.prolongation, own.prolongated.fetch(next.x, next.nodes.below(), next.shape.height, own.prolongated_x),
        own.y, style);
    with_a(residual, own.y, own.r);
    with_a(smoother(&own.y, own.r, own.radius), own.r, own.x);
}

} // namespace orime::detail
