// Diffusion with varying coefficients: an off-diagonal entry is minus the weight of its link, and the diagonal is
// the sum of the row's weights, a neighbour outside the grid counting 1. The order of that sum is part of the
// definition, since published results depend on every bit.
#include "diffusion.hpp"

#include "solvers/io/large_memory.hpp"
#include "solvers/io/tasks.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <span>

namespace orime::command {
namespace {

// In [1, 2), and symmetric in i and j. All weights differ, so no table of values can shrink the matrix.
double weight(std::int32_t i, std::int32_t j) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    const auto pair = static_cast<std::uint64_t>(std::min(i, j)) << 32U | static_cast<std::uint64_t>(std::max(i, j));
    std::uint64_t hash = pair * golden_ratio;
    hash = (hash ^ hash >> 32U) * golden_ratio;
    return 1.0 + static_cast<double>(hash >> 12U) * 0x1p-52;
}

struct neighbour {
    std::optional<std::int32_t> point; ///< Nothing outside the grid.
    int steps;                         ///< Along the axes: 0 for the point itself, 1 across a face, up to 3.
};

// The 3 x 3 x 3 points around one, in ascending order.
template <class Visitor>
void for_each_neighbour(std::int32_t side, std::int32_t point, Visitor visit) {
    const std::int32_t x = point % side;
    const std::int32_t y = point / side % side;
    const std::int32_t z = point / side / side;
    const auto is_inside = [side](std::int32_t at, int step) { return step == 0 || at != (step < 0 ? 0 : side - 1); };
#pragma GCC unroll 27
    for (int k = 0; k < 27; ++k) {
        const int dx = k % 3 - 1;
        const int dy = k / 3 % 3 - 1;
        const int dz = k / 9 - 1;
        neighbour next{std::nullopt, std::abs(dx) + std::abs(dy) + std::abs(dz)};
        if (is_inside(x, dx) && is_inside(y, dy) && is_inside(z, dz)) next.point = point + dx + side * (dy + side * dz);
        visit(next);
    }
}

/// Writes one row of a matrix whose row_start is known. Its columns must ascend and include the diagonal.
class row_writer {
public:
    row_writer(csr_matrix& matrix, std::int32_t row)
        : row_(row), column_(matrix.column.data() + matrix.row_start[static_cast<std::size_t>(row)]),
          value_(matrix.value.data() + matrix.row_start[static_cast<std::size_t>(row)]) {}

    void add_boundary() { diagonal_ += 1; }

    void add_link(std::int32_t column) {
        const double link = weight(row_, column);
        if (column == row_)
            diagonal_place_ = value_;
        else
            diagonal_ += link;
        *column_++ = column;
        *value_++ = -link;
    }

    void finish() const { *diagonal_place_ = diagonal_; }

private:
    std::int32_t row_;
    std::int32_t* column_;
    double* value_;
    double* diagonal_place_ = value_;
    double diagonal_ = 0;
};

/// A node has `unknowns` rows, each of row_length(node) entries, which write_rows(node) fills in.
template <class Length, class Writer>
void fill_nodes(csr_matrix& matrix, std::size_t unknowns, Length row_length, Writer write_rows) {
    const auto rows = static_cast<std::size_t>(matrix.rows);
    const auto for_each_node = [&](auto visit) {
        detail::run_on_rows(rows / unknowns, rows, [&](std::size_t first, std::size_t last) {
            for (std::size_t node = first; node < last; ++node) visit(node);
        });
    };
    std::vector<std::int64_t>& start = matrix.row_start = detail::zeros<std::int64_t>(rows + 1);
    for_each_node([&](std::size_t node) {
        std::fill_n(&start[node * unknowns + 1], unknowns, row_length(static_cast<std::int32_t>(node)));
    });
    std::partial_sum(start.begin(), start.end(), start.begin());
    detail::allocate_nonzeros(matrix, static_cast<std::size_t>(start.back()));
    for_each_node([&](std::size_t node) { write_rows(static_cast<std::int32_t>(node)); });
}

// Shuffling within runs keeps the entries off any small set of diagonals, yet near the main one.
struct shuffled_points {
    std::vector<std::int32_t> point_of_node;
    std::vector<std::int32_t> node_at_point;

    explicit shuffled_points(std::size_t count) : point_of_node(count), node_at_point(count) {
        constexpr std::size_t run = 256;
        detail::run_tasks((count + run - 1) / run, detail::threads_for(count), [&](std::size_t task, std::size_t) {
            std::vector<std::pair<double, std::int32_t>> keyed(std::min(run, count - task * run));
            for (auto point = static_cast<std::int32_t>(task * run); auto& key : keyed)
                key = {weight(point, point), point}, ++point;
            std::sort(keyed.begin(), keyed.end());
            for (std::size_t node = task * run; const auto& [key, point] : keyed) {
                node_at_point[static_cast<std::size_t>(point)] = static_cast<std::int32_t>(node);
                point_of_node[node++] = point;
            }
        });
    }
};

/// Like a tetrahedral mesh: a node is linked to the 6 beside it and to about 8 of the other 20 around it.
struct mesh_links {
    std::array<std::int32_t, 27> nodes{};
    std::size_t count = 0;
    int boundaries = 0;

    mesh_links(const shuffled_points& order, std::int32_t side, std::int32_t node) {
        const std::int32_t point = order.point_of_node[static_cast<std::size_t>(node)];
        for_each_neighbour(side, point, [&](const neighbour& next) {
            if (!next.point) {
                ++boundaries;
                return;
            }
            nodes[count] = order.node_at_point[static_cast<std::size_t>(*next.point)];
            count += next.steps <= 1 || weight(point, *next.point) <= 1.4 ? 1 : 0;
        });
    }
};

} // namespace

template <int MaxSteps>
void fill_stencil(csr_matrix& matrix, std::int32_t side) {
    const auto row_length = [side](std::int32_t point) {
        int length = 0;
        for_each_neighbour(side, point, [&](const neighbour& next) { length += next.steps <= MaxSteps && next.point; });
        return length;
    };
    fill_nodes(matrix, 1, row_length, [&matrix, side](std::int32_t point) {
        row_writer row(matrix, point);
        for_each_neighbour(side, point, [&](const neighbour& next) {
            if (next.steps > MaxSteps) return;
            if (next.point)
                row.add_link(*next.point);
            else
                row.add_boundary();
        });
        row.finish();
    });
}

template <int Unknowns>
void fill_mesh(csr_matrix& matrix, std::int32_t side) {
    const shuffled_points order(static_cast<std::size_t>(matrix.rows / Unknowns));
    const auto row_length = [&](std::int32_t node) { return mesh_links(order, side, node).count * Unknowns; };
    fill_nodes(matrix, Unknowns, row_length, [&](std::int32_t node) {
        mesh_links links(order, side, node);
        const std::span linked(links.nodes.data(), links.count);
        std::sort(linked.begin(), linked.end());
        for (int unknown = 0; unknown < Unknowns; ++unknown) {
            row_writer row(matrix, node * Unknowns + unknown);
            for (int k = 0; k < links.boundaries; ++k) row.add_boundary();
            for (const std::int32_t other : linked)
                for (int k = 0; k < Unknowns; ++k) row.add_link(other * Unknowns + k);
            row.finish();
        }
    });
}

template void fill_stencil<1>(csr_matrix&, std::int32_t);
template void fill_stencil<3>(csr_matrix&, std::int32_t);
template void fill_mesh<1>(csr_matrix&, std::int32_t);
template void fill_mesh<3>(csr_matrix&, std::int32_t);

} // namespace orime::command
