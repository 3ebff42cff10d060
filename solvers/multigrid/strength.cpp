#include "solvers/multigrid/strength.hpp"

namespace orime::detail {
namespace {

/// A positive entry does not make an error smooth, as the stretched elements of an anisotropic mesh show. In a block it
/// may, so there each entry counts.
template <bool IsScalar>
auto weight_of(auto k, auto size, auto value) {
    if constexpr (IsScalar) {
        return max(-value[k], 0.0F);
    } else {
        auto sum = local(k, 0.0F);
        for (auto place : range(k * size * size, (k + 1) * size * size)) sum += abs(value[place]);
        return sum;
    }
}

/// Leaves the weight of the node's strongest connection, or zero if all its rows are almost all diagonal. A row must be
/// so both as it was given and as it is scaled, since a row among huge ones is small in the second sense alone.
template <bool IsScalar>
constexpr auto find_strongest =
    [](auto node, auto start, auto column, auto given_size, auto value, auto scale, auto near_null, auto strongest) {
        constexpr float least_coupling = 0.05F;
        const auto size = block_size<IsScalar>(given_size);
        auto is_coupled = local(node, false);
        for (auto row : range(0, size)) {
            const auto i = node * size + row;
            const auto sum_with = [&](const auto& factor_of) {
                auto sum = local(node, -1.0F);
                for (auto k : range(start[node], start[node + 1]))
                    for (auto within : range(0, size))
                        sum += abs(value[(k * size + row) * size + within]) * factor_of(column[k] * size + within);
                return sum;
            };
            const auto as_given = [&](auto j) { return cast<float>(select(scale[j] > 0, scale[i] / scale[j], 0)); };
            const auto is_alone = select(sum_with([](auto) { return 1.0F; }) > least_coupling, false,
                                         [&] { return !(sum_with(as_given) > least_coupling); });
            when(is_alone, [&] {
                const auto vectors = near_null.size() / scale.size();
                for (auto place : range(i * vectors, (i + 1) * vectors)) near_null[place] = 0;
            });
            is_coupled |= !is_alone;
        }
        auto largest = local(node, 0.0F);
        for (auto k : range(start[node], start[node + 1]))
            largest = max(largest, select(column[k] == node, 0.0F, weight_of<IsScalar>(k, size, value)));
        strongest[node] = select(is_coupled, largest, 0.0F);
    };

/// A connection is strong if it is so for either node. Bilinear elements that are stretched couple their corners a
/// quarter as strongly as the right neighbours, so the threshold lies above that. The first call leaves the rows'
/// lengths in `strong_start`.
template <bool IsScalar, bool Lists>
constexpr auto select_strong = [](auto node, auto start, auto column, auto size, auto value, auto strongest,
                                  auto strong_start, auto strong_column, auto strong_weight) {
    constexpr float threshold = IsScalar ? 0.26F : 0;
    auto next = local(node, std::int64_t{0});
    if constexpr (Lists) next = strong_start[node];
    for (auto k : range(start[node], start[node + 1])) {
        const auto weight = weight_of<IsScalar>(k, size, value);
        const auto reference = min(strongest[node], strongest[column[k]]);
        if constexpr (Lists)
            when(next < strong_start[node + 1], [&] { // The next strong entry overwrites a weak one.
                strong_column[next] = column[k];
                strong_weight[next] = weight;
            });
        next += (reference > 0) & ((weight > threshold * reference) | (column[k] == node));
    }
    if constexpr (!Lists) strong_start[node] = next;
};

template <bool IsScalar, std::floating_point Real>
strength_graph find_strong(const block_matrix<float>& a, const node_window& nodes, const array<Real>& scale,
                           array<Real>& near_null) {
    const csr_pattern& all = *a.pattern;
    array<float> strongest(all.rows());
    all.each_row("multigrid_strongest")
        .with(a.height, a.value, scale, near_null, strongest)
        .run(unvectorised(find_strongest<IsScalar>));
    nodes.refresh(strongest);

    csr_pattern strong{all.target, all.columns, array<std::int64_t>(all.start.size())};
    array<float> weight;
    const auto over_nodes = [&] {
        return all.each_row("multigrid_strength")
            .with(a.height, a.value, std::as_const(strongest), strong.start, strong.column, weight);
    };
    over_nodes().run(unvectorised(select_strong<IsScalar, false>));
    strong.allocate_rows();
    weight = array<float>(strong.entries());
    over_nodes().run(unvectorised(select_strong<IsScalar, true>));
    return {strong.entries() == all.entries() ? a.pattern : std::make_shared<const csr_pattern>(std::move(strong)),
            std::move(weight)};
}

} // namespace

// With several vectors, the weak entries could not be lumped so as to keep them all, and so none is weak.
template <std::floating_point Real>
strength_graph find_strong_connections(const block_matrix<float>& a, const node_window& nodes, const array<Real>& scale,
                                       array<Real>& near_null) {
    return (near_null.size() == scale.size() ? find_strong<true, Real> : find_strong<false, Real>)(a, nodes, scale,
                                                                                                   near_null);
}

template strength_graph find_strong_connections(const block_matrix<float>&, const node_window&, const array<float>&,
                                                array<float>&);
template strength_graph find_strong_connections(const block_matrix<float>&, const node_window&, const array<double>&,
                                                array<double>&);

} // namespace orime::detail
