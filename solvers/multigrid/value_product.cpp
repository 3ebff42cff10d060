// A CPU's thread scatters each row's terms to their places, as in Gustavson's method. A GPU's lane searches for the
// terms of one number, which is more work but needs no memory of its own.
#include "solvers/multigrid/value_product.hpp"

#include "solvers/sparse/search.hpp"

namespace orime::detail {
namespace {

/// `Depth` and `Width` are those of a block of b, or 0 for any. A known width's sums stay in registers.
template <int Depth, int Width>
constexpr auto scatter_terms = [](auto part, auto parts, auto places, auto given_height, auto given_depth,
                                  auto given_width, auto a_start, auto a_column, auto a, auto b_start, auto b_column,
                                  auto b, auto start, auto column, auto c) {
    constexpr int run_length = std::max(Width, 1);
    const auto height = block_size<(Width == 1)>(given_height);
    const auto depth = block_size<Depth>(given_depth);
    const auto width = block_size<Width>(given_width);
    const auto add_run = [&]<std::size_t... K>(auto from_a, auto from_b, auto to, std::index_sequence<K...>) {
        std::array sums{c[to + int{K}]...};
        for (auto j : range(0, depth)) ((sums[K] += a[from_a + j] * b[from_b + j * width + int{K}]), ...);
        ((c[to + int{K}] = sums[K]), ...);
    };
    const auto own = part * (places.size() / parts);
    for (auto i : rows_of_part(part, parts, start.size() - 1)) {
        const auto first = +start[i];
        for (auto k : range(first, start[i + 1])) places[own + column[k]] = cast<std::int32_t>(k - first);
        for (auto k : range(a_start[i], select(start[i + 1] > first, a_start[i + 1], a_start[i]))) {
            for (auto term : range(b_start[a_column[k]], b_start[a_column[k] + 1])) {
                const auto block = first + places[own + b_column[term]];
                for (auto row : range(0, height))
                    for (auto run : range(0, width, run_length))
                        add_run((k * height + row) * depth, term * depth * width + run,
                                (block * height + row) * width + run,
                                std::make_index_sequence<std::size_t{run_length}>{});
            }
        }
    }
};

template <bool IsScalar>
constexpr auto gather_terms = [](auto item, auto shift, auto given_height, auto given_depth, auto given_width,
                                 auto a_start, auto a_column, auto a, auto b_start, auto b_column, auto b, auto start,
                                 auto column, auto c) {
    const auto height = block_size<IsScalar>(given_height), depth = block_size<IsScalar>(given_depth),
               width = block_size<IsScalar>(given_width);
    const auto i = item >> shift;
    for (auto place : share_of_lane(item, shift, start[i] * height * width, start[i + 1] * height * width)) {
        const auto wanted = +column[place / width / height];
        const auto row = place / width % height, within = place % width;
        auto sum = local(i, value_t<decltype(c)>{0});
        for (auto k : range(a_start[i], a_start[i + 1])) {
            const auto term = find_index(b_column, b_start[a_column[k]], b_start[a_column[k] + 1], wanted);
            when(term >= 0, [&] {
                for (auto j : range(0, depth))
                    sum += a[(k * height + row) * depth + j] * b[(term * depth + j) * width + within];
            });
        }
        c[place] = sum;
    }
};

} // namespace

template <std::floating_point Real>
block_matrix<Real> multiply_values(const block_view<Real>& a, const block_view<Real>& b, shared_pattern pattern,
                                   device_kind style) {
    block_matrix<Real> c({std::move(pattern), a.height, b.width});
    const auto on_matrices = [&](const auto& items) {
        return items.with(a.height, a.width, b.width, a.pattern->start, a.pattern->column, a.value, b.pattern->start,
                          b.pattern->column, b.value, c.pattern->start, c.pattern->column, c.value);
    };
    const bool is_scalar = a.is_scalar() && b.is_scalar();
    if (style == device_kind::gpu) {
        constexpr int most_shift = 10;
        const auto lanes = on_matrices(lanes_in_rows(*c.pattern, c.values(), most_shift).named("multigrid_product"));
        is_scalar ? lanes.run(unvectorised(gather_terms<true>)) : lanes.run(unvectorised(gather_terms<false>));
        return c;
    }
    const std::int64_t parts = c.pattern->target.properties().compute_units;
    array<std::int32_t> places(parts * c.pattern->columns);
    const auto over_parts =
        on_matrices(device_rows{c.pattern->target, parts}.with("multigrid_product", parts, places).vector_length(1));
    if (is_scalar)
        over_parts.run(unvectorised(scatter_terms<1, 1>));
    else if (b.height == 3 && b.width == 6)
        over_parts.run(scatter_terms<3, 6>);
    else if (b.height == 6 && b.width == 6)
        over_parts.run(scatter_terms<6, 6>);
    else
        over_parts.run(unvectorised(scatter_terms<0, 0>));
    return c;
}

template block_matrix<float> multiply_values(const block_view<float>&, const block_view<float>&, shared_pattern,
                                             device_kind);
template block_matrix<double> multiply_values(const block_view<double>&, const block_view<double>&, shared_pattern,
                                              device_kind);

} // namespace orime::detail
