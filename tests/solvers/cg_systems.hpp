// Test systems, and plain serial arithmetic to judge solutions by.
#pragma once

#include <orime/cg.hpp>

#include <array>
#include <cmath>
#include <map>
#include <random>
#include <vector>

namespace cg_test {

template <class T>
struct matrix {
    std::vector<int> start{0};
    std::vector<int> column;
    std::vector<T> value;

    [[nodiscard]] std::size_t rows() const { return start.size() - 1; }
    [[nodiscard]] orime::csr_view<T> view() const { return {start, column, value}; }

    void add_row(const std::map<int, T>& entries) {
        for (const auto& [where, entry] : entries) {
            column.push_back(where);
            value.push_back(entry);
        }
        start.push_back(static_cast<int>(column.size()));
    }

    template <class Sum = T>
    [[nodiscard]] std::vector<Sum> times(const std::vector<T>& x) const {
        std::vector<Sum> y(rows());
        for (std::size_t i = 0; i < rows(); ++i)
            for (auto k = static_cast<std::size_t>(start[i]); k < static_cast<std::size_t>(start[i + 1]); ++k)
                y[i] += Sum{value[k]} * x[static_cast<std::size_t>(column[k])];
        return y;
    }

    /// In long double, whose range holds every square.
    [[nodiscard]] double relative_residual(const std::vector<T>& b, const std::vector<T>& x) const {
        const std::vector<long double> y = times<long double>(x);
        long double rr = 0;
        long double bb = 0;
        for (std::size_t i = 0; i < rows(); ++i) {
            rr += (b[i] - y[i]) * (b[i] - y[i]);
            bb += static_cast<long double>(b[i]) * b[i];
        }
        return static_cast<double>(std::sqrt(rr / bb));
    }
};

template <class T = double>
matrix<T> dense(const std::vector<std::vector<T>>& rows) {
    matrix<T> result;
    for (const std::vector<T>& row : rows) {
        std::map<int, T> entries;
        for (const T entry : row) entries.emplace(static_cast<int>(entries.size()), entry);
        result.add_row(entries);
    }
    return result;
}

/// Takes any struct with the same three arrays.
matrix<double> copy_of(const auto& other) { return {other.start, other.column, other.value}; }

inline orime::linear_operator<double> identity_operator(std::int64_t rows) {
    return {rows, [](const orime::array<double>& x, orime::array<double>& y) { y = x; }};
}

/// A weighted graph's Laplacian plus a small diagonal. Row 0 is linked to the first `hub` rows.
template <class T = double>
matrix<T> random_definite(int rows, int hub = 0) {
    std::mt19937 random(static_cast<unsigned>(rows));
    std::vector<std::map<int, T>> entries(static_cast<std::size_t>(rows));
    const auto link = [&](int i, int j) {
        const auto weight = static_cast<T>(1 + random() % 1000) / 300;
        for (const auto& [from, to] : {std::pair(i, j), std::pair(j, i)}) {
            entries[static_cast<std::size_t>(from)][to] -= weight;
            entries[static_cast<std::size_t>(from)][from] += weight;
        }
    };
    for (int i = 0; i < rows; ++i) {
        entries[static_cast<std::size_t>(i)][i] += T{0.25};
        for (auto links = random() % 6; links > 0; --links)
            link(i, static_cast<int>(random() % static_cast<unsigned>(rows)));
        if (i < hub) link(0, i);
    }
    matrix<T> result;
    for (const auto& row : entries) result.add_row(row);
    return result;
}

template <class T = double>
std::vector<T> random_vector(std::size_t size, unsigned seed = 1) {
    std::mt19937 random(seed);
    std::vector<T> values(size);
    for (T& value : values) value = static_cast<T>(random() % 20001) / 10007 - 1;
    return values;
}

/// The largest difference.
inline double distance(const std::vector<double>& x, const std::vector<double>& y) {
    double largest = 0;
    for (std::size_t i = 0; i < x.size(); ++i)
        if (!(std::abs(x[i] - y[i]) <= largest)) largest = std::isnan(x[i]) ? HUGE_VAL : std::abs(x[i] - y[i]);
    return largest;
}

/// Linear finite elements for the Laplacian on a square of side x side jiggled nodes, with no boundary condition.
/// Its rows sum to zero but for rounding, and it reproduces linear functions.
struct square_mesh {
    explicit square_mesh(int nodes_on_side) : side(nodes_on_side), entries(static_cast<std::size_t>(side * side)) {
        std::mt19937 random(7);
        const auto jiggle = [&] { return static_cast<double>(random() % 1000) / 3001; };
        for (int node = 0; node < side * side; ++node) {
            const int row = node / side;
            x.push_back((node % side + jiggle()) / side);
            y.push_back((row + jiggle()) / side);
        }
        const auto n = static_cast<std::size_t>(side);
        for (std::size_t node = 0; node + n < n * n; ++node) {
            if (node % n == n - 1) continue;
            add_triangle({node, node + 1, node + n});
            add_triangle({node + 1, node + n + 1, node + n});
        }
    }

    [[nodiscard]] bool is_on_boundary(int node) const {
        return node < side || node >= side * (side - 1) || node % side == 0 || node % side == side - 1;
    }

    [[nodiscard]] matrix<double> assembled() const {
        matrix<double> a;
        for (const auto& row : entries) a.add_row(row);
        return a;
    }

    void add_triangle(const std::array<std::size_t, 3>& corner) {
        std::array<double, 3> dx{}, dy{};
        for (std::size_t k = 0; k < 3; ++k) {
            dx[k] = x[corner[(k + 1) % 3]] - x[corner[(k + 2) % 3]];
            dy[k] = y[corner[(k + 1) % 3]] - y[corner[(k + 2) % 3]];
        }
        const double twice_area = std::abs(dx[0] * dy[1] - dx[1] * dy[0]);
        for (std::size_t k = 0; k < 3; ++k)
            for (std::size_t l = 0; l < 3; ++l)
                entries[corner[k]][static_cast<int>(corner[l])] += (dx[k] * dx[l] + dy[k] * dy[l]) / (2 * twice_area);
    }

    int side;
    std::vector<std::map<int, double>> entries;
    std::vector<double> x, y;
};

struct known_system {
    matrix<double> a;
    std::vector<double> b, solution;
};

/// The mesh with the boundary values of 1 + x - 2 y. `hold(node, row)` changes a boundary row, and gives the factor of
/// the value in b.
template <class Hold>
known_system dirichlet_problem(int side, const Hold& hold) {
    square_mesh mesh(side);
    known_system system;
    for (std::size_t i = 0; i < mesh.x.size(); ++i) {
        const auto node = static_cast<int>(i);
        system.solution.push_back(1 + mesh.x[i] - 2 * mesh.y[i]);
        system.b.push_back(mesh.is_on_boundary(node) ? hold(node, mesh.entries[i]) * system.solution[i] : 0);
    }
    system.a = mesh.assembled();
    return system;
}

inline known_system with_penalty(int side, double penalty) {
    return dirichlet_problem(side, [&](int node, auto& row) { return row[node] = penalty * (1 + node % 7); });
}

/// The rows keep their stored zeros, and their diagonals have both signs.
inline known_system with_replaced_rows(int side) {
    return dirichlet_problem(side, [](int node, auto& row) {
        for (auto& entry : row) entry.second = 0;
        return row[node] = node % 3 - 0.7;
    });
}

/// A b for the bare mesh, whose sum is `net`, where it should be zero.
inline std::vector<double> source_and_sink(std::size_t rows, double net) {
    std::vector<double> b(rows);
    b.front() = 1;
    b.back() = net - 1;
    return b;
}

} // namespace cg_test
