// Diffusion with varying coefficients: an off-diagonal entry is minus the weight of its link, and the diagonal is
// the sum of the row's weights, a neighbour outside the grid counting 1. The order of that sum is part of the
// definition, since published results depend on every bit.
#include "diffusion.hpp"

#include "core/support/thread_pool.hpp"
#include "solvers/io/large_vectors.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <span>

namespace orime::command {
namespace {

// It lies in [1, 2), and is symmetric in i and j. All weights differ, so no table of values can shrink the matrix.
double weight(std::int32_t i, std::int32_t j) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    const auto pair = static_cast<std::uint64_t>(std::min(i, j)) << 32U | static_cast<std::uint64_t>(std::max(i, j));
    std::uint64_t hash = pair * golden_ratio;
    hash = (hash ^ hash >> 32U) * golden_ratio;
    return 1.0 + static_cast<double>(hash >> 12U) * 0x1p-52;
}

struct neighbour {
    std::optional<std::int32_t> point; ///< It is empty outside the grid.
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

/// Writes one row, from the entry `start` on. Its columns must ascend and include the diagonal.
class row_writer {
public:
    row_writer(csr_matrix& matrix, std::int64_t start, std::int32_t row)
        : row_(row), column_(matrix.column.data() + start), value_(matrix.value.data() + start) {}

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

/// A node has Unknowns rows. describe(node) gives what they have in common, with their length(), and a
/// write(row_writer).
template <int Unknowns, class Describe>
csr_matrix make_rows(detail::index_run rows, wanted part, const Describe& describe) {
    csr_matrix matrix;
    matrix.rows = rows.size();
    const auto count = static_cast<std::size_t>(rows.size());
    const auto for_each_row = [&](auto visit) {
        detail::run_in_chunks(count, count, [&](std::size_t k, std::size_t last) {
            for (auto row = static_cast<std::int32_t>(rows.first) + static_cast<std::int32_t>(k); k < last;) {
                auto node = describe(row / Unknowns);
                do visit(k++, row++, node);
                while (k < last && row % Unknowns != 0);
            }
        });
    };
    std::vector<std::int64_t>& start = matrix.row_start = detail::zeros<std::int64_t>(count + 1);
    for_each_row([&](std::size_t k, std::int32_t, const auto& node) { start[k + 1] = node.length(); });
    std::partial_sum(start.begin(), start.end(), start.begin());
    if (part == wanted::row_start) return matrix;
    detail::allocate_nonzeros(matrix, static_cast<std::size_t>(start.back()));
    for_each_row([&](std::size_t k, std::int32_t row, auto& node) { node.write(row_writer(matrix, start[k], row)); });
    return matrix;
}

template <int MaxSteps>
struct stencil_point {
    std::int32_t side;
    std::int32_t point;

    [[nodiscard]] int length() const {
        int count = 0;
        for_each_neighbour(side, point, [&](const neighbour& next) { count += next.steps <= MaxSteps && next.point; });
        return count;
    }

    void write(row_writer row) const {
        for_each_neighbour(side, point, [&](const neighbour& next) {
            if (next.steps > MaxSteps) return;
            if (next.point)
                row.add_link(*next.point);
            else
                row.add_boundary();
        });
        row.finish();
    }
};

// Shuffling within runs keeps the entries off any small set of diagonals, yet near the main one.
class shuffled_points {
public:
    /// It covers the given nodes and their neighbours.
    shuffled_points(std::int64_t side, detail::index_run nodes) {
        constexpr std::int64_t run = 256;
        const std::int64_t reach = side * side + side + 1 + run;
        first_ = std::max<std::int64_t>(0, nodes.first - reach) / run * run;
        const std::int64_t last = std::min(side * side * side, ((nodes.last + reach) / run + 1) * run);
        const auto count = static_cast<std::size_t>(last - first_);
        point_of_node_.resize(count);
        node_at_point_.resize(count);
        detail::run_tasks((count + run - 1) / run, detail::threads_for(count), [&](std::size_t task, std::size_t) {
            const auto first = static_cast<std::int32_t>(first_ + static_cast<std::int64_t>(task) * run);
            std::vector<std::pair<double, std::int32_t>> keyed(static_cast<std::size_t>(std::min(run, last - first)));
            for (std::int32_t point = first; auto& key : keyed) {
                key = {weight(point, point), point};
                ++point;
            }
            std::sort(keyed.begin(), keyed.end());
            for (std::int32_t node = first; const auto& [key, point] : keyed) {
                node_at_point_[place_of(point)] = node;
                point_of_node_[place_of(node++)] = point;
            }
        });
    }

    [[nodiscard]] std::int32_t point_of(std::int32_t node) const { return point_of_node_[place_of(node)]; }
    [[nodiscard]] std::int32_t node_at(std::int32_t point) const { return node_at_point_[place_of(point)]; }

private:
    [[nodiscard]] std::size_t place_of(std::int32_t number) const { return static_cast<std::size_t>(number - first_); }

    std::int64_t first_;
    std::vector<std::int32_t> point_of_node_;
    std::vector<std::int32_t> node_at_point_;
};

/// Like a tetrahedral mesh: a node is linked to the 6 beside it and to about 8 of the other 20 around it.
template <int Unknowns>
struct mesh_node {
    std::array<std::int32_t, 27> nodes{};
    std::size_t count = 0;
    int boundaries = 0;

    mesh_node(const shuffled_points& order, std::int32_t side, std::int32_t node) {
        const std::int32_t point = order.point_of(node);
        for_each_neighbour(side, point, [&](const neighbour& next) {
            if (!next.point) {
                ++boundaries;
                return;
            }
            nodes[count] = order.node_at(*next.point);
            count += next.steps <= 1 || weight(point, *next.point) <= 1.4 ? 1 : 0;
        });
    }

    [[nodiscard]] int length() const { return static_cast<int>(count) * Unknowns; }

    void write(row_writer row) {
        const std::span linked(nodes.data(), count);
        std::sort(linked.begin(), linked.end());
        for (int k = 0; k < boundaries; ++k) row.add_boundary();
        for (const std::int32_t other : linked)
            for (int k = 0; k < Unknowns; ++k) row.add_link(other * Unknowns + k);
        row.finish();
    }
};

std::int64_t place_among_blocks(std::int64_t side, std::int64_t point) {
    constexpr std::int64_t smallest_block = 512;
    std::array<std::int64_t, 3> at{point / side / side, point / side % side, point % side}, extents{side, side, side};
    std::int64_t before = 0;
    for (std::int64_t volume = side * side * side; volume > smallest_block;
         volume = extents[0] * extents[1] * extents[2]) {
        const auto d = static_cast<std::size_t>(std::ranges::max_element(extents) - extents.begin());
        const std::int64_t half = extents[d] / 2;
        const bool is_high = at[d] >= half;
        if (is_high) before += volume / extents[d] * half, at[d] -= half;
        extents[d] = is_high ? extents[d] - half : half;
    }
    return before + (at[0] * extents[1] + at[1]) * extents[2] + at[2];
}

} // namespace

std::vector<std::int64_t> number_by_blocks(std::int32_t side, detail::index_run rows, int unknowns, bool is_shuffled) {
    std::optional<shuffled_points> order;
    if (is_shuffled)
        order.emplace(side, detail::index_run{rows.first / unknowns, (rows.last + unknowns - 1) / unknowns});
    std::vector<std::int64_t> numbers;
    for (std::int64_t row = rows.first; row < rows.last; ++row) {
        const auto node = static_cast<std::int32_t>(row / unknowns);
        numbers.push_back(place_among_blocks(side, order ? order->point_of(node) : node) * unknowns + row % unknowns);
    }
    return numbers;
}

template <int MaxSteps>
csr_matrix make_stencil(std::int32_t side, detail::index_run rows, wanted part) {
    return make_rows<1>(rows, part, [side](std::int32_t point) { return stencil_point<MaxSteps>{side, point}; });
}

template <int Unknowns>
csr_matrix make_mesh(std::int32_t side, detail::index_run rows, wanted part) {
    const shuffled_points order(side, {rows.first / Unknowns, (rows.last + Unknowns - 1) / Unknowns});
    return make_rows<Unknowns>(rows, part, [&](std::int32_t node) { return mesh_node<Unknowns>(order, side, node); });
}

template csr_matrix make_stencil<1>(std::int32_t, detail::index_run, wanted);
template csr_matrix make_stencil<3>(std::int32_t, detail::index_run, wanted);
template csr_matrix make_mesh<1>(std::int32_t, detail::index_run, wanted);
template csr_matrix make_mesh<3>(std::int32_t, detail::index_run, wanted);

} // namespace orime::command
