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
    smoother(nullptr, own.b, own.radius).launch(own.a, own.b, own.x, style);
    if (depth + 1 == levels.size()) return;

    cycle_level& next = levels[depth + 1];
    const level_product residual{.base = &own.b, .gain = -1};
    residual.launch(own.a, own.x, own.r, style);
    level_product{}.launch(own.restriction, own.r, next.b, style);
    launch(depth + 1);
    level_product{.base = &own.x}.launch(own.prolongation, next.x, own.y, style);
    residual.launch(own.a, own.y, own.r, style);
    smoother(&own.y, own.r, own.radius).launch(own.a, own.r, own.x, style);
}

} // namespace orime::detail
