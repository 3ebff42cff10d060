#include "solvers/multigrid/finest.hpp"

#include "solvers/sparse/search.hpp"

namespace orime::detail {
namespace {

auto is_dense(auto row, auto size, auto start) { return start[row + 1] - start[row] > most_neighbours * size; }

/// The first call leaves the rows' lengths in `node_start`. Only a ghost's rows are empty, and they stay so.
template <bool Lists>
constexpr auto list_nodes = [](auto node, auto size, auto start, auto column, auto node_start, auto node_column) {
    const auto none = node_start.size();
    const auto first_from = [&](auto least) {
        auto found = select((node >= least) & (start[node * size + 1] > start[node * size]), node, none);
        for (auto row : range(node * size, (node + 1) * size)) {
            const auto k = lower_bound_index(column, start[row], start[row + 1], least * size);
            when((k < start[row + 1]) & !is_dense(row, size, start), [&] { found = min(found, column[k] / size); });
        }
        return found;
    };
    auto count = local(node, std::int64_t{0});
    auto next = first_from(count);
    repeat_while([&] { return next < none; },
                 [&] {
                     if constexpr (Lists) node_column[node_start[node] + count] = cast<std::int32_t>(next);
                     ++count;
                     next = first_from(next + 1);
                 });
    if constexpr (!Lists) node_start[node] = count;
};

constexpr auto note_if_apart = [](auto i, auto first, auto size, auto start, auto fixed, auto apart) {
    const auto is_fixed = select(fixed.size() > 0, [&] { return fixed[i] != value_t<decltype(fixed)>{0}; }, false);
    apart[first + i] = is_dense(first + i, size, start) | is_fixed;
};

constexpr auto copy_into_blocks = [](auto i, auto start, auto column, auto value, auto diagonal, auto apart, auto size,
                                     auto node_start, auto node_column, auto out) {
    using given = value_t<decltype(value)>;
    const auto is_apart = [&](auto row) { return apart[row] != 0; };
    const auto is_alone = is_apart(i);
    const auto row = i % size;
    auto block = node_start[i / size];
    for (auto k : range(start[i], start[i + 1])) {
        const auto j = cast<std::int64_t>(column[k]);
        when((j == i) | !(is_alone | is_apart(j)), [&] {
            const auto within = [&] { return j - cast<std::int64_t>(node_column[block]) * size; };
            repeat_while([&] { return within() >= size; }, [&] { ++block; });
            out[(block * size + row) * size + within()] =
                cast<value_t<decltype(out)>>(select(diagonal[i] < given{0}, -value[k], value[k]));
        });
    }
};

} // namespace

block_shape finest_shape(const std::shared_ptr<const sparse_pattern>& pattern, const node_window& held, int size) {
    if (size == 1 && !held.any(pattern->longest_row() > most_neighbours)) return {pattern};
    csr_pattern nodes{pattern->target, pattern->rows() / size, array<std::int64_t>(pattern->rows() / size + 1)};
    const auto over_nodes = [&] {
        return device_rows{nodes.target, nodes.rows()}.with("multigrid_nodes", size, pattern->start, pattern->column,
                                                            nodes.start, nodes.column);
    };
    over_nodes().run(unvectorised(list_nodes<false>));
    nodes.allocate_rows();
    over_nodes().run(unvectorised(list_nodes<true>));
    return {std::make_shared<const csr_pattern>(std::move(nodes)), size, size};
}

template <real T>
block_matrix<set_up_precision<T>> finest_values(const checked_csr<T>& matrix, const array<T>& fixed,
                                                const block_shape& shape, const node_window& held) {
    array<std::int32_t> apart(shape.rows());
    device_rows{shape.pattern->target, held.own().size() * shape.height}
        .with("multigrid_apart", held.below() * shape.height, shape.height, matrix.pattern()->start, fixed, apart)
        .run(unvectorised(note_if_apart));
    held.refresh(apart, shape.height);
    block_matrix<set_up_precision<T>> blocks(shape);
    matrix.each_row("multigrid_blocks")
        .with(matrix.diagonal(), std::as_const(apart), shape.height, shape.pattern->start, shape.pattern->column,
              blocks.value)
        .run(unvectorised(copy_into_blocks));
    return blocks;
}

template block_matrix<set_up_precision<float>> finest_values(const checked_csr<float>&, const array<float>&,
                                                             const block_shape&, const node_window&);
template block_matrix<set_up_precision<double>> finest_values(const checked_csr<double>&, const array<double>&,
                                                              const block_shape&, const node_window&);
template block_matrix<set_up_precision<double_float>>
finest_values(const checked_csr<double_float>&, const array<double_float>&, const block_shape&, const node_window&);

} // namespace orime::detail
