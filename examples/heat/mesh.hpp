// A mesh of triangles on the unit square, whose nodes are those of a bent grid. The walls' nodes are not unknowns.
#pragma once

#include <cmath>

struct point {
    double x, y;
};

struct triangle_mesh {
    static constexpr int neighbours = 6;
    /// Each two of these steps in a row make a triangle with the node.
    static constexpr int right[neighbours] = {1, 1, 0, -1, -1, 0}, up[neighbours] = {0, 1, 1, 0, -1, -1};

    int side; ///< The unknowns are side x side.

    [[nodiscard]] point position(int node, int columns = 0, int rows = 0) const {
        const int column = node % side + columns + 1, row = node / side + rows + 1;
        const double x = column / (side + 1.0), y = row / (side + 1.0);
        const double bend = x * (1 - x) * y * (1 - y);
        return {x + bend, y - bend / 2};
    }

    /// Gives the number of a node's k-th neighbour, or -1 on a wall.
    [[nodiscard]] int neighbour(int node, int k) const {
        const int column = node % side + right[k], row = node / side + up[k];
        return column < 0 || column >= side || row < 0 || row >= side ? -1 : row * side + column;
    }

    /// Gives the edge from a node to its k-th neighbour, for any k from 0 on.
    [[nodiscard]] point edge(int node, int k) const {
        const point from = position(node), to = position(node, right[k % neighbours], up[k % neighbours]);
        return {to.x - from.x, to.y - from.y};
    }

    /// The lumped mass is a third of the area of the node's triangles.
    [[nodiscard]] double mass(int node) const {
        double area = 0;
        for (int k = 0; k < neighbours; ++k) area += cross(edge(node, k), edge(node, k + 1)) / 2;
        return area / 3;
    }

    /// For linear elements, it is minus half the cotangents of the two angles that face the edge.
    [[nodiscard]] double stiffness(int node, int k) const {
        const point along = edge(node, k);
        const auto cotangent_at = [&](point corner) {
            return (corner.x * (corner.x - along.x) + corner.y * (corner.y - along.y)) / std::abs(cross(corner, along));
        };
        return -(cotangent_at(edge(node, k + 1)) + cotangent_at(edge(node, k + neighbours - 1))) / 2;
    }

    static double cross(point a, point b) { return a.x * b.y - a.y * b.x; }
};
