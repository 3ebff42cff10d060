#include "solvers/sparse/product.hpp"
#include "solvers/sparse/slicing.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

/// Below this, a product costs little more than its launch.
constexpr std::int64_t small_entries = std::int64_t{1} << 22;
/// Sorted rows need a separate pass for x . y, which moves as many bytes as this many entries in each row.
constexpr std::int64_t sorting_cost_per_row = 3;
constexpr std::int64_t most_growth = 3;

/// Empty unless diagonals, with their zeros, take less room than the entries with their columns.
std::vector<std::int32_t> find_diagonals(std::span<const std::int64_t> start, std::span<const std::int32_t> column) {
    const std::size_t rows = start.size() - 1;
    std::vector<std::int32_t> offsets;
    for (std::size_t row = 0, k = 0; row < rows; ++row) {
        for (auto known = offsets.begin(); k < static_cast<std::size_t>(start[row + 1]); ++k, ++known) {
            if (k > static_cast<std::size_t>(start[row]) && column[k] == column[k - 1]) return {};
            const std::int32_t offset = column[k] - static_cast<std::int32_t>(row);
            known = std::find_if(known, offsets.end(), [&](std::int32_t other) { return other >= offset; });
            if (known == offsets.end() || *known != offset) known = offsets.insert(known, offset);
        }
        if (3 * offsets.size() * rows > 4 * column.size()) return {};
    }
    return offsets;
}

bool has_long_row(std::span<const std::int64_t> start) {
    const auto is_too_long = [](std::int64_t first, std::int64_t last) { return last - first > slicing::longest_row; };
    return std::ranges::adjacent_find(start, is_too_long) != start.end();
}

sparse_format choose_for_gpu(std::span<const std::int64_t> start) {
    const std::int64_t entries = start.back();
    const std::int64_t sorting_cost = sorting_cost_per_row * (std::ssize(start) - 1);
    const std::int64_t unsorted = slicing(start, slicing::gpu_height, false).padded_entries();
    if (unsorted <= std::max(small_entries, entries + sorting_cost)) return sparse_format::sliced;
    const std::int64_t sorted = slicing(start, slicing::gpu_height, true).padded_entries();
    const bool sorting_pays = sorted + sorting_cost < unsorted;
    if ((sorting_pays ? sorted : unsorted) > most_growth * entries + small_entries) return sparse_format::csr;
    return sorting_pays ? sparse_format::sorted_sliced : sparse_format::sliced;
}

} // namespace

format_choice choose_format(std::span<const std::int64_t> start, std::span<const std::int32_t> column,
                            device_kind kind) {
    if (has_long_row(start)) return {sparse_format::csr};
    const bool on_cpu = kind == device_kind::cpu;
    std::vector<std::int32_t> offsets = find_diagonals(start, column);
    if (!offsets.empty()) return {on_cpu ? sparse_format::strips : sparse_format::diagonals, std::move(offsets)};
    return on_cpu ? choose_cpu_format(start, column) : format_choice{choose_for_gpu(start)};
}

} // namespace orime::detail
