#include "solvers/multigrid/near_null.hpp"

#include <orime/error.hpp>
#include <orime/multigrid.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace orime {

void detail::check_coordinates(std::span<const double> coordinates, int dimensions, std::int64_t first,
                               std::int64_t total) {
    if (dimensions < 1 || dimensions > 3)
        throw input_error(fmt::format("a node has 1, 2 or 3 coordinates, not {}", dimensions));
    if (total % dimensions != 0)
        throw input_error(fmt::format("there are {} coordinates, which is no multiple of {}", total, dimensions));
    const auto wrong = std::ranges::find_if(coordinates, [](double entry) { return !std::isfinite(entry); });
    if (wrong != coordinates.end())
        throw input_error(fmt::format("node {}, counting from 1, has the coordinate {}",
                                      (first + (wrong - coordinates.begin())) / dimensions + 1, *wrong));
}

near_null_vectors rigid_body_modes(std::span<const double> coordinates, int dimensions) {
    detail::check_coordinates(coordinates, dimensions, 0, std::ssize(coordinates));
    const auto size = static_cast<std::size_t>(dimensions);
    near_null_vectors modes;
    for (std::size_t axis = 0; axis < size; ++axis) {
        std::vector<double>& translation = modes.emplace_back(coordinates.size());
        for (std::size_t row = axis; row < coordinates.size(); row += size) translation[row] = 1;
    }
    // About a distant origin, a rotation would be nearly a translation. So they turn about the first node.
    for (std::size_t from = 0; from < size; ++from) {
        for (std::size_t to = from + 1; to < size; ++to) {
            std::vector<double>& rotation = modes.emplace_back(coordinates.size());
            for (std::size_t first = 0; first < coordinates.size(); first += size) {
                rotation[first + from] = coordinates[to] - coordinates[first + to];
                rotation[first + to] = coordinates[first + from] - coordinates[from];
            }
        }
    }
    return modes;
}

near_null_vectors rigid_body_modes(std::span<const float> coordinates, int dimensions) {
    return rigid_body_modes(std::vector<double>(coordinates.begin(), coordinates.end()), dimensions);
}

} // namespace orime
