#include "solvers/multigrid/coarsening.hpp"

#include "solvers/multigrid/aggregation.hpp"
#include "solvers/multigrid/level_scale.hpp"
#include "solvers/multigrid/pattern_product.hpp"
#include "solvers/multigrid/prolongation.hpp"
#include "solvers/multigrid/value_product.hpp"

namespace orime::detail {

template <std::floating_point Real>
coarsening<Real>::coarsening(const block_matrix<float>& a, const node_window& nodes, const array<Real>& scale,
                             int vectors, array<Real>& near_null, device_kind style)
    : style_(style), nodes_(nodes) {
    const strength_graph graph = find_strong_connections(a, nodes, scale, near_null);
    strong_ = graph.pattern;
    auto [members, cuts] = aggregate(graph, nodes);
    coarse_nodes = nodes.with(cuts_for_level(cuts, vectors));
    // A CPU's products need memory for every column, which among very many ranks would outweigh one's own rows.
    if (members.columns > 16 * a.pattern->entries() + (1 << 20)) style_ = device_kind::gpu;
    may_be_unsorted_ = !nodes.any(style_ == device_kind::gpu);

    const node_window gathered = window_of_rows(members, nodes, coarse_nodes);
    const row_import whole(std::make_shared<const csr_pattern>(std::move(members)), nodes.below(), gathered);
    array<Real> room;
    auto [matrix, coarse_near_null] =
        orthonormalise({whole.pattern, a.height, vectors}, coarse_nodes.own(),
                       gathered.fetch(near_null, nodes.below(), a.height * vectors, room));
    whole.send_back(matrix);
    tentative_ = row_import(whole.pattern, gathered.below(), nodes).values<Real>(std::move(matrix));
    if (vectors == 1) {
        nodes.refresh(near_null);
        lumped_ = std::move(near_null);
    }
    near_null = std::move(coarse_near_null);
}

template <std::floating_point Real>
bool coarsening<Real>::shrinks() const {
    const std::int64_t coarse_rows = coarse_nodes.total() * tentative_->width;
    return coarse_rows > 0 && 5 * coarse_rows <= 4 * nodes_.total() * tentative_->height;
}

template <std::floating_point Real>
void coarsening<Real>::plan_restriction() {
    restricted = window_of_rows(*p_, nodes_, coarse_nodes);
    p_restricted_ = row_import(p_, nodes_.below(), restricted);
    a_p_restricted_ = row_import(a_p_, nodes_.below(), restricted);
    p_transposed.emplace(*p_restricted_.pattern, coarse_nodes.own());
}

// On a mesh, each product has some five terms for an entry of A. On a graph whose nodes are all a few steps apart, it
// has hundreds.
template <std::floating_point Real>
bool coarsening<Real>::plan_smoothed(const csr_pattern& a) {
    constexpr std::int64_t few_entries = 10'000, most_terms_per_entry = 20;
    const std::int64_t most_entries = nodes_.sum(a.entries()) + few_entries;
    const auto is_costly = [&](const csr_pattern& left, const csr_pattern& right) {
        return nodes_.sum(count_products(left, right)) > most_terms_per_entry * most_entries;
    };
    p_ = multiply_patterns(*strong_, *tentative_->pattern, style_).pattern;
    p_near_ = row_import(p_, nodes_.below(), nodes_);
    if (is_costly(a, *p_near_.pattern)) return false;
    const product_pattern right = multiply_patterns(a, *p_near_.pattern, style_, {most_neighbours, may_be_unsorted_});
    if (nodes_.any(right.has_lost_rows)) return false;
    a_p_ = right.pattern;
    plan_restriction();
    if (is_costly(*p_transposed->pattern, *a_p_restricted_.pattern)) return false;
    galerkin_ = multiply_patterns(*p_transposed->pattern, *a_p_restricted_.pattern, style_, {most_neighbours}).pattern;
    return nodes_.sum(galerkin_->entries()) <= most_entries;
}

template <std::floating_point Real>
void coarsening<Real>::plan_products(const csr_pattern& a) {
    if (!plan_smoothed(a)) {
        strong_ = nullptr;
        p_ = tentative_->pattern;
        p_near_ = row_import(p_, nodes_.below(), nodes_);
        a_p_ = multiply_patterns(a, *p_near_.pattern, style_, {.is_factor_only = may_be_unsorted_}).pattern;
        plan_restriction();
        galerkin_ =
            multiply_patterns(*p_transposed->pattern, *a_p_restricted_.pattern, style_, {most_neighbours}).pattern;
    }
    prolongated = window_of_columns(*p_restricted_.pattern, coarse_nodes);
    prolongation = in_window(p_restricted_.pattern, restricted.below(), nodes_, &prolongated);
    coarse_nodes = window_of_columns(*galerkin_, coarse_nodes);
    coarse_ = in_window(galerkin_, 0, coarse_nodes, &coarse_nodes);
    galerkin_ = in_window(galerkin_, 0, coarse_nodes);
    p_transposed->pattern = in_window(p_transposed->pattern, 0, coarse_nodes);
}

// The solver needs the most memory here, so A and P are freed as soon as they have been used.
template <std::floating_point Real>
auto coarsening<Real>::multiply(block_view<Real> a, const array<Real>& scale, float radius,
                                array<Real>& magnitude) const -> products {
    const Real omega = 4 / (3 * Real{radius});
    block_view<Real> p = *tentative_;
    if (strong_) p = multiply_values<Real>(damped_jacobi(a, strong_, scale, omega, lumped_), *tentative_, p_, style_);
    const block_view<Real> right = a_p_restricted_.values<Real>(multiply_values(a, p_near_.values(p), a_p_, style_));
    a.kept.reset();
    block_matrix<Real> left({p_transposed->pattern, p.width, p.height});
    p_transposed->copy(p_restricted_.values(p), left);
    p.kept.reset();
    magnitude = restrict_magnitude(left, restricted.fetch(std::move(magnitude), nodes_.below(), a.height));
    block_matrix<Real> galerkin = multiply_values<Real>(left, right, galerkin_, style_);
    galerkin.pattern = coarse_;
    return {std::move(left), std::move(galerkin)};
}

template class coarsening<float>;
template class coarsening<double>;

} // namespace orime::detail
