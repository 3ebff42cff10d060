#include "solvers/sparse/product.hpp"
#include "solvers/sparse/slicing.hpp"

#include <algorithm>
#include <cstdlib>

namespace orime::detail {
namespace {

/// Below this, a product costs little more than its launch.
constexpr std::int64_t small_entries = std::int64_t{1} << 22;
/// Sorted rows need a separate pass for x . y, which moves as many bytes as this many entries in each row.
constexpr std::int64_t sorting_cost_per_row = 3;
constexpr std::int64_t most_growth = 3;

} // namespace

sparse_format choose_format(std::span<const std::int64_t> start, device_kind kind) {
    if (const char* x = std::getenv("X_FORMAT")) return static_cast<sparse_format>(std::atoi(x));
    const auto is_too_long = [](std::int64_t first, std::int64_t last) { return last - first > slicing::longest_row; };
    if (kind == device_kind::cpu || std::ranges::adjacent_find(start, is_too_long) != start.end())
        return sparse_format::csr;

    const std::int64_t entries = start.back();
    const std::int64_t sorting_cost = sorting_cost_per_row * (std::ssize(start) - 1);
    const std::int64_t unsorted = slicing(start, false).padded_entries();
    if (unsorted <= std::max(small_entries, entries + sorting_cost)) return sparse_format::sliced;
    const std::int64_t sorted = slicing(start, true).padded_entries();
    const bool sorting_pays = sorted + sorting_cost < unsorted;
    if ((sorting_pays ? sorted : unsorted) > most_growth * entries + small_entries) return sparse_format::csr;
    return sorting_pays ? sparse_format::sorted_sliced : sparse_format::sliced;
}

} // namespace orime::detail
