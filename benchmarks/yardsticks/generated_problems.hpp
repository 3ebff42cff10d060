// The stencil and mesh matrices. The peers do not link Orime, so that neither its flags nor its faults reach them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <utility>
#include <vector>

#include "linear_system.hpp"

namespace yardsticks {

/// Returns a weight in [1, 2), symmetric in (i, j). All weights differ, so no table of values can shrink the matrix.
inline double weight(int i, int j) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    const auto low = static_cast<std::uint64_t>(std::min(i, j)), high = static_cast<std::uint64_t>(std::max(i, j));
    std::uint64_t hash = (low << 32 | high) * golden_ratio;
    hash = (hash ^ hash >> 32) * golden_ratio;
    return 1.0 + static_cast<double>(hash >> 12) * 0x1p-52;
}

inline constexpr int outside = -1;

/// Visits the 27 points around and including `point` of an m*m*m grid in ascending order, as (the point or
/// `outside`, whether it is one of the 7 on the axes).
template <class Visit>
void for_each_neighbour(int point, int m, Visit visit) {
    const int x = point % m, y = point / m % m, z = point / m / m;
    for (int dz = -1; dz <= 1; ++dz)
        for (int dy = -1; dy <= 1; ++dy)
            for (int dx = -1; dx <= 1; ++dx) {
                const bool inside = std::min({x + dx, y + dy, z + dz}) >= 0 && std::max({x + dx, y + dy, z + dz}) < m;
                visit(inside ? point + dx + m * (dy + m * dz) : outside,
                      std::abs(dx) + std::abs(dy) + std::abs(dz) <= 1);
            }
}

/// Builds a matrix row by row. An off-diagonal is -weight(i, j); the diagonal is the sum of the row's weights, a
/// neighbour outside the grid counting 1.
class diffusion_matrix {
public:
    diffusion_matrix(int rows, int usual_row_length) {
        const std::size_t entries = static_cast<std::size_t>(rows) * static_cast<std::size_t>(usual_row_length);
        matrix_.column.reserve(entries);
        matrix_.value.reserve(entries);
    }

    void link(int column) {
        if (column == outside) {
            diagonal_ += 1;
            return;
        }
        const double strength = weight(matrix_.rows, column);
        if (column == matrix_.rows)
            diagonal_at_ = matrix_.value.size();
        else
            diagonal_ += strength;
        matrix_.column.push_back(column);
        matrix_.value.push_back(-strength);
    }

    void end_row() {
        matrix_.value[diagonal_at_] = std::exchange(diagonal_, 0.0);
        matrix_.start.push_back(static_cast<int>(matrix_.column.size()));
        ++matrix_.rows;
    }

    csr_matrix take() { return std::move(matrix_); }

private:
    csr_matrix matrix_;
    double diagonal_ = 0;
    std::size_t diagonal_at_ = 0;
};

/// Variable-coefficient diffusion on an m*m*m grid, with 7 or 27 points.
inline csr_matrix stencil(int points, int m) {
    diffusion_matrix a(m * m * m, points);
    for (int i = 0; i < m * m * m; ++i) {
        for_each_neighbour(i, m, [&](int j, bool on_axis) {
            if (on_axis || points == 27) a.link(j);
        });
        a.end_row();
    }
    return a.take();
}

/// An irregular mesh, like a tetrahedral one. Each of m*m*m nodes is linked to the 6 beside it and to about 8 of the
/// other 20 around it; linked nodes share a full block. Nodes are shuffled within runs of 256, so the entries lie on
/// no small set of diagonals.
inline csr_matrix mesh(int unknowns_per_node, int m) {
    const int nodes = m * m * m;
    std::vector<int> point_of(nodes), node_at(nodes), linked;
    std::iota(point_of.begin(), point_of.end(), 0);
    for (int first = 0; first < nodes; first += 256)
        std::stable_sort(point_of.begin() + first, point_of.begin() + std::min(first + 256, nodes),
                         [](int p, int q) { return weight(p, p) < weight(q, q); });
    for (int node = 0; node < nodes; ++node) node_at[point_of[node]] = node;

    diffusion_matrix a(nodes * unknowns_per_node, 16 * unknowns_per_node);
    for (int i = 0; i < nodes * unknowns_per_node; ++i) {
        const int p = point_of[i / unknowns_per_node];
        linked.clear();
        for_each_neighbour(p, m, [&](int q, bool on_axis) {
            if (q == outside)
                a.link(outside);
            else if (on_axis || weight(p, q) <= 1.4)
                linked.push_back(node_at[q]);
        });
        std::sort(linked.begin(), linked.end());
        for (const int node : linked)
            for (int k = 0; k < unknowns_per_node; ++k) a.link(node * unknowns_per_node + k);
        a.end_row();
    }
    return a.take();
}

} // namespace yardsticks
