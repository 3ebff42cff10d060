#include "solvers/multigrid/prolongation.hpp"

#include "solvers/multigrid/transpose.hpp"

#include <limits>

namespace orime::detail {
namespace {

/// This is the modified Gram-Schmidt process.
constexpr auto orthonormalise_in_aggregate = [](auto aggregate, auto start, auto node, auto source, auto size,
                                                auto vectors, auto near_null, auto q, auto coarse) {
    using type = value_t<decltype(q)>;
    const auto for_each_row = [&](const auto& visit) {
        for (auto k : range(start[aggregate], start[aggregate + 1]))
            for (auto row : range(0, size))
                visit((cast<std::int64_t>(source[k]) * size + row) * vectors,
                      (cast<std::int64_t>(node[k]) * size + row) * vectors);
    };
    const auto dot = [&](auto one, auto other) {
        auto sum = local(aggregate, type{0});
        for_each_row([&](auto first, auto) { sum += q[first + one] * q[first + other]; });
        return sum;
    };
    for (auto j : range(0, vectors)) {
        for_each_row([&](auto first, auto given) { q[first + j] = near_null[given + j]; });
        const auto before = dot(j, j);
        for (auto earlier : range(0, j)) {
            const auto overlap = dot(earlier, j);
            coarse[(aggregate * vectors + earlier) * vectors + j] = overlap;
            for_each_row([&](auto first, auto) { q[first + j] -= overlap * q[first + earlier]; });
        }
        const auto after = dot(j, j);
        const auto norm = select(after > before * std::numeric_limits<type>::epsilon(), sqrt(after), type{0});
        coarse[(aggregate * vectors + j) * vectors + j] = norm;
        for_each_row([&](auto first, auto) { q[first + j] = select(norm > 0, q[first + j] / norm, type{0}); });
    }
};

constexpr auto damp_node = [](auto node, auto start, auto column, auto size, auto value, auto strong_start,
                              auto strong_column, auto scale, auto omega, auto near_null, auto out) {
    using type = value_t<decltype(out)>;
    const auto last = +strong_start[node + 1];
    for (auto row : range(0, select(last > strong_start[node], size, 0))) {
        const auto i = node * size + row;
        const auto factor = -omega * scale[i];
        auto next = strong_start[node];
        auto diagonal = local(node, std::int64_t{0});
        auto weak = local(node, type{0});
        for (auto k : range(start[node], start[node + 1])) {
            const auto from = (k * size + row) * size, to = (next * size + row) * size;
            when((next < last) & (strong_column[min(next, last - 1)] == column[k]),
                 [&] {
                     for (auto j : range(0, size)) out[to + j] = value[from + j] * scale[i] * factor;
                     diagonal = select(column[k] == node, to + row, diagonal);
                     ++next;
                 },
                 [&] { when(near_null.size() > 0, [&] { weak += value[from] * near_null[column[k]]; }); });
        }
        when(weak != 0,
             [&] { out[diagonal] += select(near_null[i] != 0, weak / near_null[i] * scale[i] * factor, 0); });
        out[diagonal] += select(scale[i] > 0, type{1}, type{0});
    }
};

} // namespace

template <std::floating_point Real>
tentative_prolongation<Real> orthonormalise(const block_shape& shape, index_run own, const array<Real>& near_null) {
    tentative_prolongation<Real> found{block_matrix<Real>(shape), array<Real>(own.size() * shape.width * shape.width)};
    const transposition members(*shape.pattern, own);
    members.pattern->each_row("multigrid_tentative")
        .with(members.source, shape.height, shape.width, near_null, found.matrix.value, found.coarse_near_null)
        .run(unvectorised(orthonormalise_in_aggregate));
    return found;
}

template <std::floating_point Real>
block_matrix<Real> damped_jacobi(const block_view<Real>& a, shared_pattern strong, const array<Real>& scale, Real omega,
                                 const array<Real>& near_null) {
    block_matrix<Real> out({std::move(strong), a.height, a.width});
    a.pattern->each_row("multigrid_damp")
        .with(a.height, a.value, out.pattern->start, out.pattern->column, scale, omega, near_null, out.value)
        .run(unvectorised(damp_node));
    return out;
}

template tentative_prolongation<float> orthonormalise(const block_shape&, index_run, const array<float>&);
template tentative_prolongation<double> orthonormalise(const block_shape&, index_run, const array<double>&);
template block_matrix<float> damped_jacobi(const block_view<float>&, shared_pattern, const array<float>&, float,
                                           const array<float>&);
template block_matrix<double> damped_jacobi(const block_view<double>&, shared_pattern, const array<double>&, double,
                                            const array<double>&);

} // namespace orime::detail
