#include "solvers/sparse/slicing.hpp"

#include <algorithm>
#include <numeric>

namespace orime::detail {

slicing::slicing(std::span<const std::int64_t> start, std::size_t height, bool sort_rows)
    : length(start.size() - 1), row_in_window(length.size()) {
    for (std::size_t first = 0; first < length.size(); first += window) {
        const auto order =
            std::span(row_in_window).subspan(first, std::min<std::size_t>(window, length.size() - first));
        const auto length_of = [&](std::uint8_t row) {
            return static_cast<std::uint16_t>(start[first + row + 1] - start[first + row]);
        };
        std::iota(order.begin(), order.end(), std::uint8_t{0});
        if (sort_rows) std::ranges::stable_sort(order, std::greater{}, length_of);
        std::ranges::transform(order, &length[first], length_of);
    }
    for (std::size_t first = 0; first < length.size(); first += height) {
        const auto slice = std::span(length).subspan(first, std::min(height, length.size() - first));
        slice_start.push_back(slice_start.back() + static_cast<std::int64_t>(height * std::ranges::max(slice)));
    }
}

} // namespace orime::detail
