// Chooses among the formats of a CPU.
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/sell_cpu_layout.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

/// Gives an upper bound that needs no sorting: a sorted chunk's rows are no shorter than the next chunk's longest.
std::int64_t most_padding(std::span<const std::int64_t> start) {
    const std::size_t rows = start.size() - 1;
    std::int64_t padding = 0;
    for (std::size_t first = 0; first < rows; first += sell_cpu_layout::window) {
        std::int64_t shortest = start[first + 1] - start[first];
        std::int64_t longest = shortest;
        for (std::size_t row = first; row < std::min(first + sell_cpu_layout::window, rows); ++row) {
            shortest = std::min(shortest, start[row + 1] - start[row]);
            longest = std::max(longest, start[row + 1] - start[row]);
        }
        padding += (chunk_height - 1) * (longest - shortest);
    }
    return padding;
}

/// Whether entries fill four fifths of the blocks that they lie in, judged by a sample of the rows.
bool fills_blocks(std::span<const std::int64_t> start, std::span<const std::int32_t> column, int size) {
    constexpr std::size_t samples = 1000;
    const auto height = static_cast<std::size_t>(size);
    const std::size_t rows = start.size() - 1;
    if (rows == 0 || rows % height != 0) return false;
    std::int64_t entries = 0;
    std::int64_t blocks = 0;
    std::vector<std::int32_t> nodes;
    for (std::size_t row = 0; row < rows; row += (rows / height / samples | 1) * height) {
        nodes.assign(column.begin() + start[row], column.begin() + start[row + height]);
        entries += std::ssize(nodes);
        for (std::int32_t& node : nodes) node /= size;
        std::ranges::sort(nodes);
        blocks += std::unique(nodes.begin(), nodes.end()) - nodes.begin();
    }
    return 5 * entries >= 4 * blocks * size * size;
}

} // namespace

format_choice choose_cpu_format(std::span<const std::int64_t> start, std::span<const std::int32_t> column) {
    // A CPU reads the padding, so half as much again is the most that can pay.
    if (2 * most_padding(start) > start.back()) return {sparse_format::csr};
    for (const int size : {3, 2})
        if (fills_blocks(start, column, size)) return {.format = sparse_format::symmetric_bsr, .width = size};
    return {sparse_format::sell_cpu};
}

} // namespace orime::detail
