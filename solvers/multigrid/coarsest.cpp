// Gaussian elimination finds triangles W and Z for which W A Z^T is diagonal. They are kept apart, because their
// product would lose its small eigenvalues in the rounding of its large ones.
#include "solvers/multigrid/coarsest.hpp"

#include "solvers/multigrid/level_scale.hpp"

#include <cmath>

namespace orime::detail {
namespace {

using dense_rows = std::vector<std::vector<double>>;

template <std::floating_point Real>
dense_rows scaled_dense(const block_view<Real>& a, const Real* scale) {
    dense_rows dense(to_bits(a.rows()), std::vector<double>(to_bits(a.rows())));
    const std::int64_t* start = a.pattern->start.read().data();
    const std::int32_t* column = a.pattern->column.read().data();
    const Real* value = a.value.on_host().data();
    for (std::int64_t node = 0; node < a.pattern->rows(); ++node)
        for (std::int64_t k = start[node]; k < start[node + 1]; ++k)
            for (std::int64_t i = node * a.height; i < (node + 1) * a.height; ++i)
                for (std::int64_t j = std::int64_t{column[k]} * a.width, end = j + a.width; j < end; ++j)
                    dense[to_bits(i)][to_bits(j)] = double{*value++} * scale[i] * scale[j];
    return dense;
}

void subtract_multiple(std::span<double> from, double factor, std::span<const double> other) {
    if (factor == 0) return;
    for (std::size_t j = 0; j < other.size(); ++j) from[j] -= factor * other[j];
}

/// `noise` is that of each diagonal entry. A pivot is the energy of its row of Z, and is skipped if it is no more than
/// the noise in that.
std::pair<dense_rows, dense_rows> inverse_factors(dense_rows a, std::span<const double> noise, bool is_for_cg) {
    dense_rows w;
    for (std::size_t i = 0; i < a.size(); ++i) w.emplace_back(i + 1).back() = 1;
    dense_rows z = w;
    for (std::size_t k = 0; k < a.size(); ++k) {
        const double pivot = a[k][k];
        double least = 0;
        for (std::size_t j = 0; j <= k; ++j) least += std::abs(w[k][j] * z[k][j]) * noise[j];
        const bool is_kept = std::abs(pivot) > least;
        for (std::size_t i = k + 1; is_kept && i < a.size(); ++i) {
            subtract_multiple(std::span(a[i]).subspan(k + 1), a[i][k] / pivot, std::span(a[k]).subspan(k + 1));
            subtract_multiple(w[i], a[i][k] / pivot, w[k]);
            subtract_multiple(z[i], a[k][i] / pivot, z[k]);
        }
        const double factor = is_kept ? 1 / std::sqrt(std::abs(pivot)) : 0;
        for (double& entry : w[k]) entry *= is_for_cg || pivot > 0 ? factor : -factor;
        for (double& entry : z[k]) entry *= factor;
    }
    return {std::move(w), std::move(z)};
}

block_matrix<float> as_sparse(const dense_rows& lower, bool transposes, const device& target) {
    std::vector<std::int64_t> start{0};
    std::vector<std::int32_t> column;
    std::vector<float> value;
    for (std::size_t i = 0; i < lower.size(); ++i) {
        for (std::size_t j = transposes ? i : 0; j < (transposes ? lower.size() : i + 1); ++j) {
            column.push_back(static_cast<std::int32_t>(j));
            value.push_back(static_cast<float>(transposes ? lower[j][i] : lower[i][j]));
        }
        start.push_back(std::ssize(column));
    }
    block_matrix<float> sparse(
        {std::make_shared<const csr_pattern>(csr_pattern{target, std::ssize(lower), array(start), array(column)})});
    sparse.value = array(value);
    return sparse;
}

} // namespace

template <std::floating_point Real>
void invert_coarsest(const block_view<Real>& a, const array<Real>& scale, const array<Real>& magnitude, bool is_for_cg,
                     cycle_level& level) {
    const std::vector<Real> scales = scale.to_vector();
    std::vector<double> noise;
    for (std::size_t i = 0; const double each : magnitude.read()) {
        noise.push_back(each * scales[i] * scales[i] * noise_in_magnitude<Real>);
        ++i;
    }
    const auto [w, z] = inverse_factors(scaled_dense(a, scales.data()), noise, is_for_cg);
    level.restriction = as_sparse(w, false, a.pattern->target);
    level.prolongation = as_sparse(is_for_cg ? w : z, true, a.pattern->target);
}

template void invert_coarsest(const block_view<float>&, const array<float>&, const array<float>&, bool, cycle_level&);
template void invert_coarsest(const block_view<double>&, const array<double>&, const array<double>&, bool,
                              cycle_level&);

} // namespace orime::detail
