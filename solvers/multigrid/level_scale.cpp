#include "solvers/multigrid/level_scale.hpp"

#include "solvers/sparse/search.hpp"

#include <cmath>

namespace orime::detail {
namespace {

constexpr auto scale_of_node = [](auto node, auto start, auto column, auto size, auto value, auto is_finest,
                                  auto magnitude, auto scale) {
    using type = value_t<decltype(scale)>;
    const auto k = find_index(column, start[node], start[node + 1], node);
    for (auto row : range(0, size)) {
        const auto i = node * size + row;
        const auto diagonal = select(k >= 0, [&] { return value[(k * size + row) * size + row]; }, type{0});
        when(is_finest, [&] { magnitude[i] = diagonal; });
        scale[i] = select(diagonal > magnitude[i] * noise_in_magnitude<type>, 1 / sqrt(diagonal), type{0});
    }
};

constexpr auto magnitude_of_node = [](auto node, auto start, auto column, auto height, auto width, auto value,
                                      auto fine, auto coarse) {
    for (auto row : range(0, height)) {
        auto sum = local(node, value_t<decltype(coarse)>{0});
        for (auto k : range(start[node], start[node + 1])) {
            for (auto j : range(0, width)) {
                const auto weight = +value[(k * height + row) * width + j];
                sum += weight * weight * fine[column[k] * width + j];
            }
        }
        coarse[node * height + row] = sum;
    }
};

template <bool IsScalar>
constexpr auto scale_node = [](auto node, auto start, auto column, auto given_size, auto from, auto scale, auto to) {
    const auto size = block_size<IsScalar>(given_size);
    auto largest = local(node, 0.0F), largest_change = largest;
    for (auto row : range(0, size)) {
        const auto factor = +scale[node * size + row];
        auto sum = local(node, 0.0F), change = sum;
        for (auto k : range(start[node], start[node + 1])) {
            for (auto j : range(0, size)) {
                const auto place = (k * size + row) * size + j;
                const auto scaled = cast<float>(from[place] * factor * scale[column[k] * size + j]);
                change += abs(scaled - to[place]);
                to[place] = scaled;
                sum += abs(scaled);
            }
        }
        largest = max(largest, sum);
        largest_change = max(largest_change, select(isnan(change), HUGE_VALF, change));
    }
    return std::make_tuple(largest, largest_change);
};

constexpr auto scale_transfer_block = [](auto k, auto height, auto width, auto source, auto fine_node, auto coarse_node,
                                         auto from, auto fine_scale, auto coarse_scale, auto restriction,
                                         auto prolongation) {
    const auto in_p = cast<std::int64_t>(source[k]);
    for (auto column : range(0, width)) {
        const auto given = +fine_scale[fine_node[k] * width + column];
        const auto factor = select(given > 0, 1 / given, given);
        for (auto row : range(0, height)) {
            const auto place = (k * height + row) * width + column;
            const auto scaled = cast<float>(from[place] * factor * coarse_scale[coarse_node[in_p] * height + row]);
            restriction[place] = scaled;
            prolongation[(in_p * width + column) * height + row] = scaled;
        }
    }
};

} // namespace

template <std::floating_point Real>
array<Real> find_scale(const block_view<Real>& a, array<Real>& magnitude) {
    const bool is_finest = magnitude.size() == 0;
    if (is_finest) magnitude = array<Real>(a.rows());
    array<Real> scale(a.rows());
    a.pattern->each_row("multigrid_diagonal")
        .with(a.height, a.value, is_finest, magnitude, scale)
        .run(unvectorised(scale_of_node));
    return scale;
}

template <std::floating_point Real>
array<Real> restrict_magnitude(const block_matrix<Real>& restriction, const array<Real>& magnitude) {
    array<Real> coarse(restriction.rows());
    restriction.pattern->each_row("multigrid_magnitude")
        .with(restriction.height, restriction.width, restriction.value, magnitude, coarse)
        .run(unvectorised(magnitude_of_node));
    return coarse;
}

template <std::floating_point Real>
level_norms scale_to_floats(const block_view<Real>& from, const array<Real>& scale, block_matrix<float>& to) {
    const auto over_nodes = from.pattern->each_row("multigrid_scale").with(from.height, from.value, scale, to.value);
    const auto [norm, change] = from.is_scalar() ? over_nodes.max(unvectorised(scale_node<true>))
                                                 : over_nodes.max(unvectorised(scale_node<false>));
    return {std::max(norm.get(), 0.0F), std::max(change.get(), 0.0F)};
}

template <std::floating_point Real>
void scale_transfers(const block_matrix<Real>& from, const array<std::uint32_t>& source, const array<Real>& fine_scale,
                     const array<Real>& coarse_scale, block_matrix<float>& restriction,
                     block_matrix<float>& prolongation) {
    device_rows{from.pattern->target, source.size()}
        .with("multigrid_transfers", from.height, from.width, source, from.pattern->column,
              prolongation.pattern->column, from.value, fine_scale, coarse_scale, restriction.value, prolongation.value)
        .run(unvectorised(scale_transfer_block));
}

template array<float> find_scale(const block_view<float>&, array<float>&);
template array<double> find_scale(const block_view<double>&, array<double>&);
template array<float> restrict_magnitude(const block_matrix<float>&, const array<float>&);
template array<double> restrict_magnitude(const block_matrix<double>&, const array<double>&);
template level_norms scale_to_floats(const block_view<float>&, const array<float>&, block_matrix<float>&);
template void scale_transfers(const block_matrix<float>&, const array<std::uint32_t>&, const array<float>&,
                              const array<float>&, block_matrix<float>&, block_matrix<float>&);
template level_norms scale_to_floats(const block_view<double>&, const array<double>&, block_matrix<float>&);
template void scale_transfers(const block_matrix<double>&, const array<std::uint32_t>&, const array<double>&,
                              const array<double>&, block_matrix<float>&, block_matrix<float>&);

} // namespace orime::detail
