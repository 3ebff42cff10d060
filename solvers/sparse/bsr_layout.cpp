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

bsr_layout::bsr_layout(const csr_pattern& pattern, int size) : first_block(pattern.rows() / size + 1) {
    const auto over_nodes =
        device_rows{pattern.target, first_block.size()}.with("block_layout", size, pattern.start, pattern.column);
    first_column = array<std::int32_t>(over_nodes.exclusive_scan(first_block, unvectorised(count_blocks)).get());
    over_nodes.with(first_block, first_column).run(unvectorised(list_blocks));
}

bool fills_blocks(const csr_pattern& pattern, int size) {
    constexpr std::int64_t samples = 1000;
    if (pattern.rows() == 0 || pattern.rows() % size != 0) return false;
    const std::int64_t nodes = pattern.rows() / size;
    const std::int64_t step = nodes / samples | 1;
    const auto [entries, blocks] =
        device_rows{pattern.target, (nodes - 1) / step + 1}
            .with("block_sample", step, size, pattern.start, pattern.column)
            .sum(unvectorised([](auto sample, auto step, auto size, auto start, auto column) {
                const auto node = sample * step;
                return std::make_tuple(start[(node + 1) * size] - start[node * size],
                                       2 * count_blocks(node, size, start, column) - 1);
            }));
    return 5 * entries.get() >= 4 * blocks.get() * size * size;
}

} // namespace orime::detail
