#include "solvers/sparse/bsr_layout.hpp"

#include "solvers/sparse/search.hpp"

#include <orime/loop.hpp>

namespace orime::detail {
namespace {

/// Calls visit(the first column) for each of a node's blocks, in order. The node after the last has none.
void for_each_block(auto node, auto size, auto start, auto column, const auto& visit) {
    const auto rows = start.size() - 1;
    const auto first_row = node * size;
    auto first_column = local(node, first_row);
    repeat_while([&] { return first_column < rows; },
                 [&] {
                     visit(first_column);
                     auto next = local(node, rows);
                     for (auto row : range(first_row, first_row + size)) {
                         const auto k = lower_bound_index(column, start[row], start[row + 1], first_column + size);
                         when(k < start[row + 1], [&] { next = min(next, column[k]); });
                     }
                     first_column = next - next % size;
                 });
}

constexpr auto count_blocks = [](auto node, auto size, auto start, auto column) {
    auto count = local(node, std::int64_t{0});
    for_each_block(node, size, start, column, [&](auto) { ++count; });
    return count;
};

constexpr auto list_blocks = [](auto node, auto size, auto start, auto column, auto first_block, auto first_column) {
    auto block = first_block[node];
    for_each_block(node, size, start, column, [&](auto first) {
        first_column[block] = cast<std::int32_t>(first);
        ++block;
    });
};

} // namespace

bsr_layout::bsr_layout(std::span<const std::int64_t> start, std::span<const std::int32_t> column, int size,
                       const device& target)
    : first_block((std::ssize(start) - 1) / size + 1) {
    const auto over_nodes = loop(first_block.size()).named("block_layout").on(target).with(size, start, column);
    first_column = array<std::int32_t>(over_nodes.exclusive_scan(first_block, count_blocks).get());
    over_nodes.with(first_block, first_column).run(list_blocks);
}

} // namespace orime::detail
