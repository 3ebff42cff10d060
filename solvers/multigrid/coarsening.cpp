#include "solvers/multigrid/coarsening.hpp"

#include "solvers/multigrid/aggregation.hpp"
#include "solvers/multigrid/level_scale.hpp"
#include "solvers/multigrid/pattern_product.hpp"
#include "solvers/multigrid/prolongation.hpp"
#include "solvers/multigrid/value_product.hpp"

namespace orime::detail {

template <std::floating_point Real>
coarsening<Real>::coarsening(const block_matrix<float>& a, const array<Real>& scale, int vectors,
                             array<Real>& near_null, device_kind given_style)
    : style(given_style) {
    const strength_graph graph = find_strong_connections(a, scale, near_null);
    strong = graph.pattern;
    auto [matrix, coarse_near_null] =
        orthonormalise({std::make_shared<const csr_pattern>(aggregate(graph)), a.height, vectors}, near_null);
    tentative = std::move(matrix);
    if (vectors == 1) lumped = std::move(near_null);
    near_null = std::move(coarse_near_null);
}

template <std::floating_point Real>
bool coarsening<Real>::shrinks() const {
    const std::int64_t coarse_rows = tentative.pattern->columns * tentative.width;
    return coarse_rows > 0 && 5 * coarse_rows <= 4 * tentative.rows();
}

// On a mesh, each product has some five terms for an entry of A. On a graph whose nodes are all a few steps apart, it
// has hundreds.
template <std::floating_point Real>
bool coarsening<Real>::plan_smoothed(const csr_pattern& a) {
    constexpr std::int64_t few_entries = 10'000, most_terms_per_entry = 20;
    const std::int64_t most_entries = a.entries() + few_entries;
    p = multiply_patterns(*strong, *tentative.pattern, style).pattern;
    if (count_products(a, *p) > most_terms_per_entry * most_entries) return false;
    const product_pattern right = multiply_patterns(a, *p, style, {most_neighbours, true});
    if (right.has_lost_rows) return false;
    a_p = right.pattern;
    const csr_pattern& left = *p_transposed.emplace(*p).pattern;
    if (count_products(left, *a_p) > most_terms_per_entry * most_entries) return false;
    coarse = multiply_patterns(left, *a_p, style, {most_neighbours}).pattern;
    return coarse->entries() <= most_entries;
}

template <std::floating_point Real>
void coarsening<Real>::plan_products(const csr_pattern& a) {
    if (plan_smoothed(a)) return;
    strong = nullptr;
    p = tentative.pattern;
    a_p = multiply_patterns(a, *p, style, {.is_factor_only = true}).pattern;
    coarse = multiply_patterns(*p_transposed.emplace(*p).pattern, *a_p, style, {most_neighbours}).pattern;
}

// The solver needs the most memory here, so A and P are freed as soon as they have been used.
template <std::floating_point Real>
auto coarsening<Real>::multiply(block_view<Real> a, const array<Real>& scale, float radius,
                                array<Real>& magnitude) const -> products {
    const Real omega = 4 / (3 * Real{radius});
    block_matrix<Real> prolongation =
        strong ? multiply_values<Real>(damped_jacobi(a, strong, scale, omega, lumped), tentative, p, style) : tentative;
    const block_matrix<Real> right = multiply_values(a, prolongation, a_p, style);
    a.kept.reset();
    block_matrix<Real> left({p_transposed->pattern, prolongation.width, prolongation.height});
    p_transposed->copy(prolongation, left);
    prolongation = {};
    magnitude = restrict_magnitude(left, magnitude);
    block_matrix<Real> galerkin = multiply_values<Real>(left, right, coarse, style);
    return {std::move(left), std::move(galerkin)};
}

template struct coarsening<float>;
template struct coarsening<double>;

} // namespace orime::detail
