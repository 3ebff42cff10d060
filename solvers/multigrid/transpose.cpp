#include "solvers/multigrid/transpose.hpp"

#include "solvers/sparse/search.hpp"

#include <orime/sort.hpp>

namespace orime::detail {

// The sort is stable, so the rows of each column stay in order.
transposition::transposition(const csr_pattern& original, index_run columns) {
    const device& target = original.target;
    array<std::int32_t> key(original.entries());
    array<std::int32_t> row(original.entries());
    source = array<std::uint32_t>(original.entries());
    original.each_row("multigrid_entries")
        .with(key, row, source)
        .run(unvectorised([](auto i, auto start, auto column, auto key, auto row, auto source) {
            for (auto k : range(start[i], start[i + 1])) {
                key[k] = column[k];
                row[k] = cast<std::int32_t>(i);
                source[k] = cast<std::uint32_t>(k);
            }
        }));
    sort_by_key(key, source, target);

    csr_pattern transposed{target, original.rows(), array<std::int64_t>(columns.size() + 1)};
    device_rows{target, transposed.start.size()}
        .with("multigrid_starts", columns.first, std::as_const(key), transposed.start)
        .run(unvectorised([](auto j, auto first, auto key, auto start) {
            start[j] = lower_bound_index(key, 0, key.size(), first + j);
        }));
    device_rows{target, key.size()}
        .with("multigrid_rows", std::as_const(row), std::as_const(source), key)
        .run(gather_item{});
    transposed.column = std::move(key);
    pattern = std::make_shared<const csr_pattern>(std::move(transposed));
}

template <std::floating_point Real>
void transposition::copy(const block_view<Real>& from, block_matrix<Real>& to) const {
    device_rows{pattern->target, source.size()}
        .with("multigrid_transpose", to.height, to.width, source, from.value, to.value)
        .run(unvectorised([](auto k, auto height, auto width, auto source, auto from, auto to) {
            const auto original = cast<std::int64_t>(source[k]);
            for (auto row : range(0, height))
                for (auto column : range(0, width))
                    to[(k * height + row) * width + column] = from[(original * width + column) * height + row];
        }));
}

template void transposition::copy(const block_view<float>&, block_matrix<float>&) const;
template void transposition::copy(const block_view<double>&, block_matrix<double>&) const;

} // namespace orime::detail
