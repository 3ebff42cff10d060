// The roots are a distance-2 independent set, and each takes its neighbours. A second such set among the nodes that
// are left does the same, and the rest join their strongest neighbour. This follows Kelley and Rajamanickam (arXiv
// 2204.02934). Every step is a gather of integer maxima, and the priorities are hashes of the nodes' numbers, so no
// result depends on the order in which the nodes are visited.
#include "solvers/multigrid/aggregation.hpp"

namespace orime::detail {
namespace {

/// A node's state is one of these two, or its priority in this round.
constexpr std::uint32_t is_out = 0, is_root = UINT32_MAX;

auto is_settled(auto state) { return (state == is_out) | (state == is_root); }

/// Each step is one to one on 31 bits, so no two nodes tie.
auto priority_of(auto node, auto round) {
    constexpr std::uint32_t low_bits = INT32_MAX;
    auto bits = (cast<std::uint32_t>(node) + cast<std::uint32_t>(round) * 0x9E3779B9U) & low_bits;
    for (const std::uint32_t factor : {0x7FEB352DU, 0x846CA68BU}) bits = (bits ^ bits >> 15) * factor & low_bits;
    return (bits ^ bits >> 16) + 1U;
}

auto largest_around(auto node, auto start, auto column, auto values) {
    auto largest = local(node, is_out);
    for (auto k : range(start[node], start[node + 1])) largest = max(largest, values[column[k]]);
    return largest;
}

/// `root` holds the place of a node's root plus one, or zero. A candidate has `least` free nodes in its row. `shift`
/// leads from an own node's place to its number.
constexpr auto nominate = [](auto node, auto start, auto column, auto shift, auto least, auto root, auto state,
                             auto nearby) {
    auto free = local(node, 0);
    when(root[node] == 0, [&] {
        for (auto k : range(start[node], start[node + 1])) free += root[column[k]] == 0;
    });
    state[node] = select(free >= least, priority_of(node + shift, 0), is_out);
    nearby[node] = select(free > 0, 1U, is_out);
};

constexpr auto spread_states = [](auto node, auto start, auto column, auto state, auto nearby) {
    when(!is_settled(nearby[node]), [&] { nearby[node] = largest_around(node, start, column, state); });
};

/// Returns whether the node is still undecided.
constexpr auto decide = [](auto node, auto start, auto column, auto shift, auto round, auto nearby, auto state) {
    when(!is_settled(state[node]), [&] {
        const auto largest = largest_around(node, start, column, nearby);
        state[node] = select(largest == is_root, is_out,
                             select(largest == state[node], is_root, priority_of(node + shift, round)));
    });
    return !is_settled(state[node]);
};

constexpr auto join_root = [](auto node, auto start, auto column, auto state, auto root) {
    when(root[node] == 0, [&] {
        auto found = local(node, 0);
        for (auto k : range(start[node], start[node + 1]))
            found = select(state[column[k]] == is_root, column[k] + 1, found);
        root[node] = select(state[node] == is_root, cast<int>(node) + 1, found);
    });
};

/// A ghost's row is empty, and its `root` is a place on another rank.
constexpr auto is_own_root = [](auto node, auto start, auto /*column*/, auto root) {
    return (root[node] == node + 1) & (start[node + 1] > start[node]);
};

/// Replaces each root by the number of its aggregate plus one.
constexpr auto label_node = [](auto node, auto start, auto /*column*/, auto number, auto root) {
    when((root[node] != 0) & (start[node + 1] > start[node]), [&] { root[node] = number[root[node] - 1] + 1; });
};

/// Leaves the labels in `final_label`, and marks the nodes that have one.
constexpr auto join_strongest = [](auto node, auto start, auto column, auto weight, auto label, auto final_label,
                                   auto length) {
    auto found = label[node];
    when(found == 0, [&] {
        auto strongest = local(node, 0.0F);
        for (auto k : range(start[node], start[node + 1])) {
            const auto is_better = (label[column[k]] != 0) & (weight[k] > strongest);
            found = select(is_better, label[column[k]], found);
            strongest = select(is_better, weight[k], strongest);
        }
    });
    final_label[node] = found;
    length[node] = (found != 0) & (start[node + 1] > start[node]);
};

void choose_roots(const csr_pattern& graph, const node_window& nodes, int least_members, array<std::int32_t>& root) {
    const std::int64_t shift = nodes.own().first - nodes.below();
    array<std::uint32_t> state(graph.rows());
    array<std::uint32_t> nearby(graph.rows()); // It is the largest state in the node's row.
    graph.each_row("multigrid_nominate")
        .with(shift, least_members, std::as_const(root), state, nearby)
        .run(unvectorised(nominate));
    nodes.refresh(state);
    for (int round = 1;; ++round) {
        graph.each_row("multigrid_spread").with(std::as_const(state), nearby).run(unvectorised(spread_states));
        nodes.refresh(nearby);
        const scalar<bool> goes_on = graph.each_row("multigrid_decide")
                                         .with(shift, round, std::as_const(nearby), state)
                                         .reduce(op::logical_or, unvectorised(decide));
        nodes.refresh(state);
        if (!nodes.any(goes_on.get())) break;
    }
    graph.each_row("multigrid_join").with(std::as_const(state), root).run(unvectorised(join_root));
    nodes.refresh(root);
}

} // namespace

aggregates aggregate(const strength_graph& graph, const node_window& nodes) {
    const csr_pattern& strong = *graph.pattern;
    const device_rows each_node{strong.target, strong.rows()};
    array<std::int32_t> root(strong.rows());
    choose_roots(strong, nodes, 2, root);
    choose_roots(strong, nodes, 8, root); // Smaller aggregates would cost more entries than they save iterations.

    array<std::int32_t> number(strong.rows());
    node_cuts cuts = nodes.cuts_of_counts(
        strong.each_row("multigrid_roots").with(std::as_const(root)).exclusive_scan(number, is_own_root).get());
    if (nodes.is_shared())
        each_node.with("multigrid_offset", static_cast<std::int32_t>(cuts[nodes.link().rank]), number)
            .run(unvectorised([](auto node, auto first, auto number) { number[node] += first; }));
    nodes.refresh(number);
    strong.each_row("multigrid_label").with(std::as_const(number), root).run(unvectorised(label_node));
    nodes.refresh(root);

    csr_pattern members{strong.target, cuts.back(), array<std::int64_t>(strong.start.size())};
    array<std::int32_t>& label = number;
    strong.each_row("multigrid_adopt")
        .with(graph.weight, std::as_const(root), label, members.start)
        .run(unvectorised(join_strongest));
    members.allocate_rows();
    each_node.with("multigrid_number", std::as_const(members.start), members.column, std::as_const(label))
        .run(unvectorised([](auto node, auto start, auto column, auto label) {
            when(start[node + 1] > start[node], [&] { column[start[node]] = label[node] - 1; });
        }));
    return {std::move(members), std::move(cuts)};
}

} // namespace orime::detail
