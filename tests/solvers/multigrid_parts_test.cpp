// A multigrid's kernels for a CPU and for a GPU give the bits of plain serial code, and so each other's.
#include "benchmarks/multigrid/finite_elements.hpp"
#include "cg_systems.hpp"

#include "solvers/multigrid/level_product.hpp"
#include "solvers/multigrid/pattern_product.hpp"
#include "solvers/multigrid/preconditioner.hpp"
#include "solvers/multigrid/value_product.hpp"

#include <doctest/doctest.h>

#include <set>

namespace {

using namespace cg_test;
using orime::device_kind;
using orime::detail::block_matrix;

/// The nodes of each row, some of which have none.
using node_rows = std::vector<std::set<int>>;

node_rows random_rows(int rows, unsigned columns, unsigned longest) {
    std::mt19937 random(longest);
    node_rows all(static_cast<std::size_t>(rows));
    for (std::set<int>& row : all)
        for (auto count = random() % (longest + 1); count > 0; --count)
            row.insert(static_cast<int>(random() % columns));
    return all;
}

template <class T>
block_matrix<T> with_random_blocks(const node_rows& rows, int columns, int height, int width) {
    std::vector<std::int64_t> start{0};
    std::vector<std::int32_t> column;
    for (const std::set<int>& row : rows) {
        column.insert(column.end(), row.begin(), row.end());
        start.push_back(std::ssize(column));
    }
    const orime::detail::csr_pattern pattern{orime::device(), columns, orime::array(start), orime::array(column)};
    block_matrix<T> blocks({std::make_shared<const orime::detail::csr_pattern>(pattern), height, width});
    blocks.value = orime::array(random_vector<T>(static_cast<std::size_t>(blocks.values())));
    return blocks;
}

/// Gives each row of numbers by its columns.
template <class T>
std::vector<std::map<std::int64_t, T>> entries_of(const block_matrix<T>& blocks) {
    std::vector<std::map<std::int64_t, T>> rows(static_cast<std::size_t>(blocks.rows()));
    const std::vector<std::int64_t> start = blocks.pattern->start.to_vector();
    const std::int32_t* column = blocks.pattern->column.read().data();
    const T* value = blocks.value.read().data();
    for (std::size_t node = 0, height = static_cast<std::size_t>(blocks.height); node + 1 < start.size(); ++node)
        for (std::int64_t k = start[node]; k < start[node + 1]; ++k)
            for (std::size_t i = node * height; i < (node + 1) * height; ++i)
                for (int j = 0; j < blocks.width; ++j) rows[i][column[k] * blocks.width + j] = *value++;
    return rows;
}

TEST_CASE("sparse matrices are multiplied and transposed as a serial loop does it") {
    for (const auto& [height, depth, width] : {std::tuple(1, 1, 1), {3, 3, 6}, {6, 6, 6}, {3, 2, 3}}) {
        const int rows = height == 1 ? 40 : 5;
        const auto a = with_random_blocks<double>(random_rows(rows, 30, height == 1 ? 20 : 4), 30, height, depth);
        const auto b = with_random_blocks<double>(random_rows(30, 50, 5), 50, depth, width);
        const auto left = entries_of(a), right = entries_of(b);
        std::vector<std::map<std::int64_t, double>> product(left.size()), transposed(right.size());
        for (std::size_t i = 0; i < left.size(); ++i) {
            for (const auto& [k, entry] : left[i]) {
                transposed[static_cast<std::size_t>(k)][static_cast<std::int64_t>(i)] = entry;
                for (const auto& [j, other] : right[static_cast<std::size_t>(k)]) product[i][j] += entry * other;
            }
        }
        for (const device_kind style : {device_kind::cpu, device_kind::gpu}) {
            const auto pattern = multiply_patterns(*a.pattern, *b.pattern, style).pattern;
            CHECK((entries_of(orime::detail::multiply_values<double>(a, b, pattern, style)) == product));

            const auto [cut, has_lost_rows] = multiply_patterns(*a.pattern, *b.pattern, style, {.longest_row = 3});
            CHECK(has_lost_rows);
            auto kept = product;
            for (auto& row : kept)
                if (std::ssize(row) > 3 * width) row.clear();
            CHECK((entries_of(orime::detail::multiply_values<double>(a, b, cut, style)) == kept));
        }
        const orime::detail::transposition flip(*a.pattern, {0, a.pattern->columns});
        block_matrix<double> flipped({flip.pattern, depth, height});
        flip.copy<double>(a, flipped);
        CHECK((entries_of(flipped) == transposed));
    }
}

TEST_CASE("a level's product sums as a serial loop does, also in rows longer than a gang's memory") {
    for (const auto& [height, width] : {std::pair(1, 1), {3, 3}, {3, 6}, {6, 3}, {6, 6}, {3, 2}}) {
        node_rows nodes = random_rows(height == 1 ? 300 : 9, 2100, 9);
        for (int j = 0; j < 2100 / height; ++j) nodes[5].insert(j);
        const auto a = with_random_blocks<float>(nodes, 2100, height, width);
        const std::vector<float> x = random_vector<float>(2100 * static_cast<std::size_t>(width));
        const std::vector<float> other = random_vector<float>(static_cast<std::size_t>(a.rows()), 2);
        std::vector<float> expected;
        for (const auto& row : entries_of(a)) {
            float sum = 0, in_block = 0;
            for (const auto& [j, entry] : row) {
                in_block += entry * x[static_cast<std::size_t>(j)];
                if ((j + 1) % width == 0) sum += std::exchange(in_block, 0.0F);
            }
            expected.push_back(other[expected.size()] + 0.3F * other[expected.size()] + -0.7F * sum);
        }
        const orime::array<float> both(other);
        for (const device_kind style : {device_kind::cpu, device_kind::gpu}) {
            orime::array<float> out(a.rows());
            orime::detail::level_product{&both, 0.3F, &both, -0.7F}.launch(a, orime::array(x), out, style);
            CHECK(out.to_vector() == expected);
        }
    }
}

TEST_CASE("a V-cycle is symmetric, and has the same bits in both styles") {
    const yardsticks::loaded_problem cube = yardsticks::heated_cube(8);
    const orime::detail::checked_csr<double> checked(orime::csr_view(cube.a.start, cube.a.column, cube.a.value));
    const std::vector<double> u = random_vector(cube.b.size(), 1), v = random_vector(cube.b.size(), 2);
    const auto cycle_of = [&](device_kind style) {
        return orime::detail::multigrid<double>(checked, std::nullopt, {}, {style});
    };
    const auto apply = [](orime::detail::multigrid<double>& cycle, const std::vector<double>& r) {
        orime::array<double> z(r.size());
        cycle.launch(orime::array(r), 1.0, z);
        return z.to_vector();
    };
    orime::detail::multigrid<double> for_cpu = cycle_of(device_kind::cpu), for_gpu = cycle_of(device_kind::gpu);
    const std::vector<double> m_u = apply(for_cpu, u), m_v = apply(for_cpu, v);
    CHECK(apply(for_gpu, u) == m_u);
    CHECK(std::inner_product(v.begin(), v.end(), m_u.begin(), 0.0) ==
          doctest::Approx(std::inner_product(u.begin(), u.end(), m_v.begin(), 0.0)).epsilon(1e-4));
}

} // namespace
