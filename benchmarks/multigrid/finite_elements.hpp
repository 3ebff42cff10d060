// Assembles the multigrid's test problems with linear tetrahedra, on a box whose inner nodes are moved at random.
#pragma once

// The peers index with int, and the tests share these problems with them.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"

#include "../yardsticks/generated_problems.hpp"

#include <array>
#include <cmath>
#include <stdexcept>
#include <string>

namespace yardsticks {

struct loaded_problem {
    csr_matrix a;
    std::vector<double> b;
    std::vector<double> coordinates; ///< Only elasticity has them.
    double rtol = 1e-8;
};

using point = std::array<double, 3>;

inline double dot(const point& u, const point& v) { return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]; }

struct tetrahedron {
    std::array<int, 4> node;
    std::array<point, 4> gradient; ///< Those of the nodes' hat functions.
    point centre;
    double volume;
};

/// The box is 1 wide and high, and `length` long. Each of its cubes is cut into six.
class box_mesh {
public:
    box_mesh(int cells_per_unit, int length) : side_(cells_per_unit + 1), long_side_(length * cells_per_unit + 1) {
        for (int node = 0; node < side_ * side_ * long_side_; ++node) {
            point& own = points.emplace_back();
            for (int d = 0; d < 3; ++d)
                own[d] = (index_of(node)[d] + (is_on_wall(node) ? 0 : 0.3 * (weight(node, node + d) - 1.5))) /
                         cells_per_unit;
        }
    }

    std::array<int, 3> index_of(int node) const { return {node / side_ / side_, node / side_ % side_, node % side_}; }
    bool is_on_wall(int node) const {
        const auto [x, y, z] = index_of(node);
        return x % (long_side_ - 1) == 0 || y % (side_ - 1) == 0 || z % (side_ - 1) == 0;
    }

    /// The 15 numbers that take a node to its neighbours and to itself, ascending.
    std::vector<int> neighbour_offsets() const {
        std::vector<int> offsets;
        for (int k = -7; k <= 7; ++k) offsets.push_back((k / 4 * side_ + k / 2 % 2) * side_ + k % 2);
        return offsets;
    }

    template <class Visit>
    void for_each_element(Visit visit) const {
        std::array<int, 3> steps{1, side_, side_ * side_};
        for (int node = 0; node < static_cast<int>(points.size()); ++node) {
            const auto [x, y, z] = index_of(node);
            if (x + 1 == long_side_ || y + 1 == side_ || z + 1 == side_) continue;
            do visit(element({node, node + steps[0], node + steps[0] + steps[1], node + 1 + side_ + side_ * side_}));
            while (std::next_permutation(steps.begin(), steps.end()));
        }
    }

    std::vector<point> points;

private:
    tetrahedron element(const std::array<int, 4>& node) const {
        tetrahedron t{node, {}, {}, 0};
        std::array<point, 3> edge{};
        for (int d = 0; d < 3; ++d) {
            for (int k = 0; k < 3; ++k) edge[k][d] = points[node[k + 1]][d] - points[node[0]][d];
            t.centre[d] = points[node[0]][d] + (edge[0][d] + edge[1][d] + edge[2][d]) / 4;
        }
        for (int k = 0; k < 3; ++k) {
            const point &u = edge[(k + 1) % 3], &v = edge[(k + 2) % 3];
            const point normal{u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
            t.volume = std::abs(dot(normal, edge[k])) / 6;
            for (int d = 0; d < 3; ++d) t.gradient[0][d] -= t.gradient[k + 1][d] = normal[d] / dot(normal, edge[k]);
        }
        return t;
    }

    int side_, long_side_;
};

/// entry(element, g, h, i, j) couples unknown i of the node with the gradient g to unknown j of the one with h.
/// load(element, i) is a density. The nodes that are held at zero are left out.
template <class Entry, class Load, class IsHeld>
loaded_problem assemble(const box_mesh& mesh, int unknowns, Entry entry, Load load, IsHeld is_held) {
    const std::vector<int> offsets = mesh.neighbour_offsets();
    const int nodes = static_cast<int>(mesh.points.size()), width = static_cast<int>(offsets.size());
    std::vector<double> sums(static_cast<std::size_t>(nodes) * unknowns * width * unknowns), loads(nodes * unknowns);
    std::vector<bool> is_linked(static_cast<std::size_t>(nodes) * width);
    const auto sum_at = [&](int node, int i, int slot, int j) -> double& {
        return sums[((static_cast<std::size_t>(node) * unknowns + i) * width + slot) * unknowns + j];
    };
    mesh.for_each_element([&](const tetrahedron& t) {
        for (int a = 0; a < 4; ++a) {
            for (int i = 0; i < unknowns; ++i) loads[t.node[a] * unknowns + i] += load(t, i) * t.volume / 4;
            for (int b = 0; b < 4; ++b) {
                const auto slot = static_cast<int>(
                    std::lower_bound(offsets.begin(), offsets.end(), t.node[b] - t.node[a]) - offsets.begin());
                is_linked[t.node[a] * width + slot] = !is_held(t.node[b]);
                for (int i = 0; i < unknowns; ++i)
                    for (int j = 0; j < unknowns; ++j)
                        sum_at(t.node[a], i, slot, j) += entry(t, t.gradient[a], t.gradient[b], i, j) * t.volume;
            }
        }
    });

    std::vector<int> first_row(nodes + 1);
    for (int node = 0; node < nodes; ++node) first_row[node + 1] = first_row[node] + (is_held(node) ? 0 : unknowns);
    loaded_problem problem;
    problem.a.rows = first_row.back();
    for (int node = 0; node < nodes; ++node) {
        for (int i = 0; i < first_row[node + 1] - first_row[node]; ++i) {
            for (int slot = 0; slot < width; ++slot) {
                for (int j = 0; j < unknowns && is_linked[node * width + slot]; ++j) {
                    problem.a.column.push_back(first_row[node + offsets[slot]] + j);
                    problem.a.value.push_back(sum_at(node, i, slot, j));
                }
            }
            problem.a.start.push_back(static_cast<int>(problem.a.column.size()));
            problem.b.push_back(loads[node * unknowns + i]);
            if (unknowns == 3) problem.coordinates.push_back(mesh.points[node][i]);
        }
    }
    return problem;
}

/// A unit source in a cube with cold walls, in which eight inner blocks conduct `jump` times as well as the rest.
/// `wind` carries the heat along, which makes the matrix unsymmetric.
inline loaded_problem heated_cube(int cells, double jump = 1, const point& wind = {}) {
    const box_mesh mesh(cells, 1);
    const auto entry = [&](const tetrahedron& t, const point& g, const point& h, int, int) {
        const auto is_odd_fifth = [](double x) { return static_cast<int>(x * 5) % 2 == 1; };
        return (std::all_of(t.centre.begin(), t.centre.end(), is_odd_fifth) ? jump : 1) * dot(g, h) + dot(wind, h) / 4;
    };
    loaded_problem problem = assemble(
        mesh, 1, entry, [](const tetrahedron&, int) { return 1; }, [&](int node) { return mesh.is_on_wall(node); });
    if (jump > 1) problem.rtol = 1e-6; // Rounding stops every solver near 1e-7.
    return problem;
}

/// A source and a sink in a cube with insulated walls. The matrix is singular, and the load sums to zero.
inline loaded_problem insulated_cube(int cells) {
    const auto load = [](const tetrahedron& t, int) {
        const auto bump = [&](double at) {
            const point away{t.centre[0] - at, t.centre[1] - at, t.centre[2] - at};
            return std::exp(-30 * dot(away, away));
        };
        return bump(0.3) - bump(0.7);
    };
    const auto entry = [](const tetrahedron&, const point& g, const point& h, int, int) { return dot(g, h); };
    loaded_problem problem = assemble(box_mesh(cells, 1), 1, entry, load, [](int) { return false; });
    const double mean = std::accumulate(problem.b.begin(), problem.b.end(), 0.0) / problem.a.rows;
    for (double& each : problem.b) each -= mean;
    return problem;
}

/// A steel beam, four times as long as it is wide, which is clamped at one end and bends under its weight.
inline loaded_problem cantilever(int cells) {
    constexpr double young = 210e9, poisson = 0.3, specific_weight = 7.7e4;
    constexpr double mu = young / 2 / (1 + poisson), lambda = 2 * mu * poisson / (1 - 2 * poisson);
    const box_mesh mesh(cells, 4);
    const auto entry = [&](const tetrahedron&, const point& g, const point& h, int i, int j) {
        return lambda * (g[i] * h[j]) + mu * (g[j] * h[i] + (i == j ? dot(g, h) : 0));
    };
    return assemble(
        mesh, 3, entry, [&](const tetrahedron&, int i) { return i == 2 ? -specific_weight : 0; },
        [&](int node) { return mesh.index_of(node)[0] == 0; });
}

/// Takes "poisson:M", "neumann:M", "jump:M" or "elast:M", with M cells across. "stencil7:M" has a random solution.
inline loaded_problem load_finite_elements(const std::string& name) {
    const std::string kind = name.substr(0, name.find(':'));
    const int cells = std::stoi(name.substr(kind.size() + 1));
    if (kind == "poisson" || kind == "jump") return heated_cube(cells, kind == "jump" ? 1e6 : 1);
    if (kind == "neumann") return insulated_cube(cells);
    if (kind == "elast") return cantilever(cells);
    if (kind != "stencil7") throw std::runtime_error("there is no such problem");
    loaded_problem problem{stencil(7, cells), {}, {}};
    for (int i = 0; i < problem.a.rows; ++i) {
        double& sum = problem.b.emplace_back();
        for (int k = problem.a.start[i]; k < problem.a.start[i + 1]; ++k)
            sum += problem.a.value[k] * (weight(problem.a.column[k], 0) - 1.5);
    }
    return problem;
}

/// A time counts only if x solves the system. The factor of ten allows for the drift of a peer's residual.
inline void require_solved(const loaded_problem& problem, const double* x) {
    double rr = 0, bb = 0;
    for (int i = 0; i < problem.a.rows; ++i) {
        double r = problem.b[i];
        for (int k = problem.a.start[i]; k < problem.a.start[i + 1]; ++k)
            r -= problem.a.value[k] * x[problem.a.column[k]];
        rr += r * r;
        bb += problem.b[i] * problem.b[i];
    }
    if (!(rr <= 100 * problem.rtol * problem.rtol * bb)) throw std::runtime_error("the true residual is too large");
}

} // namespace yardsticks

#pragma GCC diagnostic pop
