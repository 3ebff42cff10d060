#include "solvers/krylov/probe.hpp"

#include <orime/random.hpp>

#include <cmath>
#include <limits>

namespace orime::detail {

/// Its magnitudes are 1/2 in draw 0, and else between 1/4 and 1/2.
template <real T>
array<T> matrix_probe<T>::random_vector(int draw) const {
    array<T> x(rows_.count);
    rows_.with("cg_probe", rows_.first(), draw, x).run([](auto i, auto first, auto draw, auto x) {
        const auto offset = uniform<float>(0, first + i, draw) / 2 - 0.25F;
        x[i] = cast<T>(select(offset < 0.0F, -0.5F, 0.5F) - select(draw == 0, 0.0F, offset));
    });
    return x;
}

template <real T>
array<T> matrix_probe<T>::times(const array<T>& x) const {
    array<T> y(rows_.count);
    scalar<T> unused;
    multiply_(x, y, unused);
    return y;
}

template <real T>
array<T> matrix_probe<T>::fingerprint() const {
    return times(random_vector(1));
}

template <real T>
bool matrix_probe<T>::are_same(const array<T>& fingerprint, const array<T>& other) const {
    return rows_.with("cg_compare", fingerprint, other)
        .reduce(op::logical_and, [](auto i, auto a, auto b) { return a[i] == b[i]; })
        .get();
}

template <real T>
row_quotients<T> matrix_probe<T>::quotients() const {
    constexpr int draws = 4; // Enough that no row of a billion seems empty or diagonal by chance.
    row_quotients<T> found{array<T>(rows_.count), array<T>(rows_.count), array<T>(rows_.count)};
    for (int draw = 0; draw < draws; ++draw) {
        const array<T> x = random_vector(draw);
        const array<T> y = times(x);
        rows_.with("cg_quotients", draw, x, y, found.first, found.size, found.spread)
            .run([](auto i, auto draw, auto x, auto y, auto first, auto size, auto spread) {
                constexpr T most = std::numeric_limits<T>::max();
                const auto quotient = select(isnan(y[i]), T{0}, clamp(y[i] / x[i], -most, most));
                when(draw == 0, [&] { first[i] = quotient; });
                size[i] = max(size[i], abs(quotient));
                spread[i] = max(spread[i], abs(quotient - first[i]));
            });
    }
    return found;
}

/// A times a vector that is random in the rows that are marked, or in those that are not, and else zero.
template <real T>
array<T> matrix_probe<T>::times_part(const array<T>& marks, bool is_marked) const {
    array<T> x = random_vector(1);
    rows_.with("cg_mask", marks, is_marked, x).run(unvectorised([](auto i, auto marks, auto is_marked, auto x) {
        when((marks[i] != T{0}) != is_marked, [&] { x[i] = T{0}; });
    }));
    return times(x);
}

template <real T>
std::optional<array<T>> matrix_probe<T>::fixed_rows(const row_quotients<T>& found) const {
    array<T> dominant(rows_.count);
    const scalar<bool> has_any =
        rows_.with("cg_dominant", found.first, found.size, found.spread, dominant)
            .reduce(op::logical_or, [](auto i, auto first, auto size, auto spread, auto dominant) {
                dominant[i] = select(spread[i] <= size[i] * std::numeric_limits<T>::epsilon() * 4, first[i], T{0});
                return dominant[i] != T{0};
            });
    if (!has_any.get()) return std::nullopt;

    // A penalty drowns the other entries of its row, which show only when it is multiplied by zero.
    array<T> fixed = times_part(dominant, false);
    rows_.with("cg_lone", std::as_const(dominant), fixed).run(unvectorised([](auto i, auto dominant, auto fixed) {
        fixed[i] = select(fixed[i] == T{0}, dominant[i], T{0});
    }));
    const array<T> columns = times_part(fixed, true);
    const scalar<bool> are_left_in = rows_.with("cg_columns", std::as_const(dominant), columns)
                                         .reduce(op::logical_or, unvectorised([](auto i, auto dominant, auto columns) {
                                                     return (dominant[i] == T{0}) & (columns[i] != T{0});
                                                 }));
    if (!are_left_in.get()) return std::nullopt;
    return fixed;
}

template <real T>
bool matrix_probe<T>::has_penalties(const row_quotients<T>& found) const {
    const auto [dominant, ordinary] =
        rows_.with("cg_penalties", found.size, found.spread).max(unvectorised([](auto i, auto size, auto spread) {
            const auto is_dominant = spread[i] * 256 <= size[i];
            return std::make_tuple(select(is_dominant, size[i], T{0}), select(is_dominant, T{0}, size[i]));
        }));
    return ordinary.get() > T{0} && cast<double>(dominant.get()) > min_penalty_ratio * cast<double>(ordinary.get());
}

template <real T>
bool matrix_probe<T>::has_penalties(const array<T>& diagonal) const {
    const array<T> x = random_vector(1);
    const array<T> y = times(x);
    const auto [largest, ordinary] =
        rows_.with("cg_dominance", diagonal, x, y).max([](auto i, auto diagonal, auto x, auto y) {
            const auto size = abs(diagonal[i]);
            return std::make_tuple(size, select(abs(y[i] - diagonal[i] * x[i]) * 256 > size, size, T{0}));
        });
    return cast<double>(largest.get()) > min_penalty_ratio * cast<double>(ordinary.get()) && has_penalties(quotients());
}

template <real T>
symmetry_probe matrix_probe<T>::test_symmetry(const array<T>& size, const std::optional<array<T>>& left_out) const {
    array<T> u = random_vector(4);
    array<T> v = random_vector(5);
    rows_.with("cg_equilibrate", size, left_out.has_value(), left_out ? *left_out : size, u, v)
        .run([](auto i, auto size, auto leaves_out, auto left_out, auto u, auto v) {
            const auto factor =
                select((size[i] == T{0}) | (leaves_out & (left_out[i] != T{0})), T{0}, 1 / sqrt(size[i]));
            u[i] *= factor;
            v[i] *= factor;
        });
    const array<T> a_u = times(u);
    const array<T> a_v = times(v);
    const auto [difference, squares, curvature] =
        rows_.with("cg_symmetry", u, v, a_u, a_v).sum([](auto i, auto u, auto v, auto a_u, auto a_v) {
            const auto term = u[i] * a_v[i];
            const auto mirror = v[i] * a_u[i];
            return std::make_tuple(term - mirror, term * term + mirror * mirror, u[i] * a_u[i]);
        });
    // The tolerance forgives single precision and finite differences. NaN passes, and the solve reports it.
    const bool differs = std::abs(cast<double>(difference.get())) > 1e-4 * std::sqrt(cast<double>(squares.get()));
    return {!differs, curvature.get() < T{0}};
}

template class matrix_probe<float>;
template class matrix_probe<double>;
template class matrix_probe<double_float>;

} // namespace orime::detail
