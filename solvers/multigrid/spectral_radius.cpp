// A few steps of Lanczos's method give a tridiagonal matrix, whose largest eigenvalue is a few percent below A's.
#include "solvers/multigrid/spectral_radius.hpp"

#include "solvers/multigrid/level_product.hpp"

#include <orime/random.hpp>

namespace orime::detail {
namespace {

struct lanczos_step {
    scalar<float> alpha;
    scalar<float> squared_beta; ///< It links the step to the one before.
};

/// By Sylvester's law of inertia, `shift` lies above all eigenvalues if all pivots of shift - T are positive.
bool is_above_eigenvalues(std::span<const std::array<double, 2>> steps, double shift) {
    double pivot = HUGE_VAL;
    for (const auto& [alpha, squared_beta] : steps) {
        pivot = shift - alpha - squared_beta / pivot;
        if (!(pivot > 0)) return false;
    }
    return true;
}

auto inverse_norm(auto square) { return select(square > 1e-10F, 1 / sqrt(square), 0.0F); }

} // namespace

float estimate_radius(cycle_level& level, float bound, device_kind style) {
    constexpr int steps = 10, bisections = 16;
    const device_rows rows = level.nodes.own_rows(level.shape.height);
    // The vectors are scaled as they are used, which saves a pass over them.
    array<float>*previous = &level.x, *current = &level.y, *next = &level.r;
    scalar<float> square = rows.with("multigrid_start", rows.first() - rows.offset, *previous, *current)
                               .sum([](auto i, auto shift, auto previous, auto v) {
                                   previous[i] = 0;
                                   v[i] = uniform<float>(0, i + shift, 0) - 0.5F;
                                   return v[i] * v[i];
                               });
    std::vector<lanczos_step> found;
    found.reserve(steps);
    for (int step = 0; step < steps; ++step) {
        level.nodes.refresh(*current, level.shape.height);
        level_product{}.launch(level.a, *current, *next, style);
        const lanczos_step& own = found.emplace_back(lanczos_step{dot(rows, *current, *next), square});
        square = rows.with("multigrid_lanczos", own.alpha, own.squared_beta, std::as_const(*previous), *current, *next)
                     .sum([](auto i, auto curvature, auto square, auto previous, auto v, auto w) {
                         const auto inverse = inverse_norm(square);
                         v[i] *= inverse;
                         w[i] = w[i] * inverse - curvature * inverse * inverse * v[i] - square * inverse * previous[i];
                         return w[i] * w[i];
                     });
        previous = std::exchange(current, std::exchange(next, previous));
    }

    std::vector<std::array<double, 2>> tridiagonal;
    for (const lanczos_step& own : found) {
        const float squared_beta = own.squared_beta.get();
        if (inverse_norm(squared_beta) == 0) break;
        tridiagonal.push_back({own.alpha.get() / squared_beta, squared_beta});
    }
    float low = 1; // The diagonal is 1.
    for (int step = 0; step < bisections; ++step) {
        const float middle = (low + bound) / 2;
        (is_above_eigenvalues(tridiagonal, middle) ? bound : low) = middle;
    }
    return bound;
}

} // namespace orime::detail
