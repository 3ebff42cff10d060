// Diffusion with varying coefficients: an off-diagonal entry is minus the weight of its link, and the diagonal is
// the sum of the row's weights, a neighbour outside the grid counting 1. The order of that sum is part of the
// definition, since published results depend on every bit.
#include "generated_matrix.hpp"

#include "solve_memory.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <limits>
#include <numeric>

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
    for (const int dz : {-1, 0, 1})
        for (const int dy : {-1, 0, 1})
            for (const int dx : {-1, 0, 1}) {
                neighbour next{std::nullopt, std::abs(dx) + std::abs(dy) + std::abs(dz)};
                if (std::min({x + dx, y + dy, z + dz}) >= 0 && std::max({x + dx, y + dy, z + dz}) < side)
                    next.point = point + dx + side * (dy + side * dz);
                visit(next);
            }
}

/// Appends one row to a matrix. Its columns must ascend and include the diagonal.
class row_builder {
public:
    explicit row_builder(csr_matrix& matrix)
        : matrix_(&matrix), row_(static_cast<std::int32_t>(matrix.row_start.size() - 1)) {}

    void add_boundary() { diagonal_ += 1; }

    void add_link(std::int32_t column) {
        const double link = weight(row_, column);
        if (column == row_)
            diagonal_place_ = matrix_->value.size();
        else
            diagonal_ += link;
        matrix_->column.push_back(column);
        matrix_->value.push_back(-link);
    }

    void finish() {
        matrix_->value[diagonal_place_] = diagonal_;
        matrix_->row_start.push_back(std::ssize(matrix_->value));
    }

private:
    csr_matrix* matrix_;
    std::int32_t row_;
    std::size_t diagonal_place_ = 0;
    double diagonal_ = 0;
};

template <int MaxSteps>
void fill_stencil(csr_matrix& matrix, std::int32_t side) {
    for (std::int32_t point = 0; point < matrix.rows; ++point) {
        row_builder row(matrix);
        for_each_neighbour(side, point, [&](const neighbour& next) {
            if (next.steps > MaxSteps) return;
            if (next.point)
                row.add_link(*next.point);
            else
                row.add_boundary();
        });
        row.finish();
    }
}

// Shuffling within runs keeps the entries off any small set of diagonals, yet near the main one.
std::vector<std::int32_t> shuffled_points(std::int32_t count) {
    constexpr std::int64_t run = 256;
    std::vector<std::int32_t> points(static_cast<std::size_t>(count));
    std::iota(points.begin(), points.end(), 0);
    for (std::int64_t first = 0; first < count; first += run)
        std::stable_sort(points.begin() + first, points.begin() + std::min<std::int64_t>(first + run, count),
                         [](std::int32_t p, std::int32_t q) { return weight(p, p) < weight(q, q); });
    return points;
}

// Like a tetrahedral mesh: a node is linked to the 6 beside it and to about 8 of the other 20 around it, and
// linked nodes share a full block of Unknowns x Unknowns entries.
template <int Unknowns>
void fill_mesh(csr_matrix& matrix, std::int32_t side) {
    const std::vector<std::int32_t> point_of_node = shuffled_points(side * side * side);
    std::vector<std::int32_t> node_at_point(point_of_node.size());
    for (std::int32_t node = 0; const std::int32_t point : point_of_node)
        node_at_point[static_cast<std::size_t>(point)] = node++;

    std::vector<std::int32_t> linked;
    for (const std::int32_t point : point_of_node) {
        int boundaries = 0;
        linked.clear();
        for_each_neighbour(side, point, [&](const neighbour& next) {
            if (!next.point)
                ++boundaries;
            else if (next.steps <= 1 || weight(point, *next.point) <= 1.4)
                linked.push_back(node_at_point[static_cast<std::size_t>(*next.point)]);
        });
        std::sort(linked.begin(), linked.end());
        for (int unknown = 0; unknown < Unknowns; ++unknown) {
            row_builder row(matrix);
            for (int k = 0; k < boundaries; ++k) row.add_boundary();
            for (const std::int32_t node : linked)
                for (int k = 0; k < Unknowns; ++k) row.add_link(node * Unknowns + k);
            row.finish();
        }
    }
}

struct matrix_family {
    std::string_view name;
    std::int64_t rows_per_point;
    std::int64_t nonzeros_per_row; ///< Inside the grid; on average for a mesh.
    void (*fill)(csr_matrix&, std::int32_t side);
};

constexpr std::array families{
    matrix_family{"stencil7", 1, 7, fill_stencil<1>},
    matrix_family{"stencil27", 1, 27, fill_stencil<3>},
    matrix_family{"mesh1", 1, 15, fill_mesh<1>},
    matrix_family{"mesh3", 3, 45, fill_mesh<3>},
};

csr_matrix generate(std::string_view name, const matrix_family& family, std::string_view size) {
    constexpr std::int64_t max_rows = std::numeric_limits<std::int32_t>::max();
    const auto max_side = static_cast<std::int32_t>(std::cbrt(max_rows / family.rows_per_point));
    std::int32_t side = 0;
    const char* const end = std::from_chars(size.data(), size.data() + size.size(), side).ptr;
    if (end != size.data() + size.size() || side < 1 || side > max_side)
        throw input_error(fmt::format("{}: the size must be an integer from 1 to {}, for the limit is {} rows", name,
                                      max_side, max_rows));

    csr_matrix matrix;
    matrix.rows = matrix.columns = family.rows_per_point * side * side * side;
    const std::int64_t nonzeros = matrix.rows * family.nonzeros_per_row;
    require_solve_memory(name, matrix.rows, nonzeros);
    matrix.row_start.reserve(static_cast<std::size_t>(matrix.rows) + 1);
    matrix.column.reserve(static_cast<std::size_t>(nonzeros));
    matrix.value.reserve(static_cast<std::size_t>(nonzeros));
    family.fill(matrix, side);
    return matrix;
}

} // namespace

std::optional<csr_matrix> generate_matrix(std::string_view name) {
    const std::size_t colon = name.find(':');
    std::error_code ignored;
    if (colon == std::string_view::npos || name.find('/') != std::string_view::npos ||
        std::filesystem::exists(name, ignored))
        return std::nullopt;
    for (const matrix_family& family : families)
        if (family.name == name.substr(0, colon)) return generate(name, family, name.substr(colon + 1));
    throw input_error(
        fmt::format("{}: no such file; the generated matrices are stencil7:M, stencil27:M, mesh1:M and mesh3:M", name));
}

} // namespace orime::command
