// A GPU's gang multiplies a run of entries side by side, and one lane then adds those of each row, as in Greathouse and
// Daga's CSR-Stream. So CSR is read in order however long its rows are, and the sums are those of a CPU's plain loop.
#include "solvers/multigrid/level_product.hpp"

#include <orime/gang.hpp>

namespace orime::detail {
namespace {

constexpr int gang_lanes = 256;
constexpr int terms_per_lane = 8;
constexpr std::int64_t gang_terms = std::int64_t{gang_lanes} * terms_per_lane;

template <int... Sizes>
using block_sizes = std::integer_sequence<int, Sizes...>;

auto element_or_zero(auto i, auto vector) {
    return select(vector.size() > 0, [&] { return vector[i]; }, 0.0F);
}

/// `line` counts the rows of all blocks, and `node` is the column of its block.
auto line_times(auto line, auto node, auto width, auto value, auto x) {
    const auto first = cast<std::int64_t>(node) * width;
    auto sum = local(line, value[line * width] * x[first]);
    for (auto j : range(1, width)) sum += value[line * width + j] * x[first + j];
    return sum;
}

/// It sums `Height` rows side by side, or one at a time if that is 0.
template <int Height, int Width>
constexpr auto sum_node = [](auto node, auto given_height, auto given_width, auto start, auto column, auto value,
                             auto x, auto base, auto factor, auto term, auto gain, auto out) {
    const auto height = block_size<Height>(given_height);
    const auto width = block_size<Width>(given_width);
    const auto sum_rows = [&]<int... Row>(auto first_row, std::integer_sequence<int, Row...>) {
        std::array sums{(void(Row), local(node, 0.0F))...};
        for (auto k : range(start[node], start[node + 1]))
            ((sums[Row] += line_times(k * height + first_row + Row, column[k], width, value, x)), ...);
        for (int row = 0; const auto& sum : sums) {
            const auto i = node * height + first_row + row++;
            out[i] = element_or_zero(i, base) + factor * element_or_zero(i, term) + gain * sum;
        }
    };
    if constexpr (Height > 0)
        sum_rows(0, std::make_integer_sequence<int, Height>{});
    else
        for (auto row : range(0, height)) sum_rows(row, std::integer_sequence<int, 0>{});
};

template <bool IsScalar>
constexpr auto stream_nodes = [](auto gang, auto first_node, auto nodes, auto given_height, auto given_width,
                                 auto start, auto column, auto value, auto x, auto base, auto factor, auto term,
                                 auto gain, auto out) {
    const auto height = block_size<IsScalar>(given_height), width = block_size<IsScalar>(given_width);
    const auto last_node = min(first_node + nodes, start.size() - 1);
    const auto first_line = start[first_node] * height;
    const auto lines = start[last_node] * height - first_line;
    const auto has_row = [&](auto lane) { return lane < (last_node - first_node) * height; };
    auto terms = shared<float, gang_terms>(gang);
    auto next = per_lane(gang, std::int64_t{0});
    auto end = per_lane(gang, std::int64_t{0});
    auto sum = per_lane(gang, 0.0F);
    auto rest = per_lane(gang, 0.0F);
    gang.each([&](auto lane) {
        when(has_row(lane), [&] {
            const auto node = first_node + cast<int>(lane) / height, i = first_node * height + lane;
            next[lane] = start[node] * height + cast<int>(lane) % height - first_line;
            end[lane] = start[node + 1] * height - first_line;
            rest[lane] = element_or_zero(i, base) + factor * element_or_zero(i, term);
        });
    });
    for (auto done : range(0, lines, gang_terms)) {
        const auto count = cast<int>(min(lines - done, gang_terms));
        const auto block = (first_line + done) / height;
        const auto lead = cast<int>((first_line + done) % height);
        gang.each([&](auto lane) {
            // Lanes past the end repeat the last line, so that no branch keeps the loads from overlapping.
            for (int k = 0; k < terms_per_lane; ++k) {
                const auto line = min(cast<int>(lane) + k * gang_lanes, count - 1);
                terms[lane + k * gang_lanes] =
                    line_times(first_line + done + line, column[block + (lead + line) / height], width, value, x);
            }
        });
        gang.each([&](auto lane) {
            const auto last = cast<int>(clamp(end[lane] - done, 0, count));
            auto line = cast<int>(clamp(next[lane] - done, 0, gang_terms));
            repeat_while([&] { return line < last; },
                         [&] {
                             sum[lane] += terms[line];
                             line += height;
                             next[lane] = done + line;
                         });
        });
    }
    gang.each([&](auto lane) {
        when(has_row(lane), [&] { out[first_node * height + lane] = rest[lane] + gain * sum[lane]; });
    });
};

/// A gang's terms should fit in one pass, and a small level should still occupy the whole device.
std::int64_t nodes_in_gang(const block_shape& matrix) {
    const std::int64_t nodes = matrix.pattern->rows();
    const std::int64_t fitting = gang_terms * 7 / 8 * nodes / (matrix.pattern->entries() * matrix.height + 1);
    const std::int64_t share = nodes / matrix.pattern->target.properties().compute_units / 2;
    return std::clamp<std::int64_t>(std::min(fitting, share), 1, gang_lanes / matrix.height);
}

} // namespace

void level_product::launch(const block_matrix<float>& matrix, const array<float>& x, array<float>& out,
                           device_kind style) const {
    const csr_pattern& pattern = *matrix.pattern;
    const auto or_empty = [](const array<float>* vector) {
        return vector != nullptr ? vector_ref<const float>(*vector) : std::span<const float>();
    };
    const auto on_vectors = [&](const auto& items) {
        return items.named("multigrid_level")
            .on(pattern.target)
            .with(matrix.height, matrix.width, pattern.start, pattern.column, matrix.value, x, or_empty(base), factor,
                  or_empty(term), gain, out);
    };
    if (style == device_kind::gpu) {
        const std::int64_t nodes = nodes_in_gang(matrix);
        const auto gangs = on_vectors(loop(range(0, pattern.rows(), nodes)).gangs<gang_lanes>().with(nodes));
        return matrix.is_scalar() ? gangs.run(unvectorised(stream_nodes<true>))
                                  : gangs.run(unvectorised(stream_nodes<false>));
    }
    const auto over_nodes = on_vectors(loop(pattern.rows()));
    const auto run_if = [&]<int Height, int Width>(block_sizes<Height, Width>) {
        if (matrix.height != Height || matrix.width != Width) return false;
        over_nodes.run(unvectorised(sum_node<Height, Width>));
        return true;
    };
    // The others are those of elasticity in three dimensions.
    if (!run_if(block_sizes<1, 1>{}) && !run_if(block_sizes<3, 3>{}) && !run_if(block_sizes<3, 6>{}) &&
        !run_if(block_sizes<6, 3>{}) && !run_if(block_sizes<6, 6>{}))
        over_nodes.run(unvectorised(sum_node<0, 0>));
}

} // namespace orime::detail
