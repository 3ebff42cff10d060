#include "solvers/krylov/matrix_properties.hpp"

#include "solvers/krylov/probe.hpp"
#include "solvers/krylov/scaling.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {

namespace {

template <real T>
void refuse_faulty_entry(std::span<const T> diagonal, std::int64_t row, solver_kind kind) {
    for (const T given : diagonal) {
        const auto entry = cast<double>(given);
        ++row;
        if (!std::isfinite(entry))
            throw input_error(fmt::format("the diagonal has {} in row {}, counting from 1", entry, row));
        if (entry == 0 && kind.needs_diagonal())
            throw input_error(fmt::format(
                "the diagonal is zero in row {}, counting from 1, so {} cannot divide by it; {}", row,
                kind.preconditioner == preconditioner::jacobi ? "Jacobi" : "multigrid",
                kind.is_cg() ? "such a matrix is not positive definite" : "choose the preconditioner \"none\""));
    }
}

} // namespace

template <real T>
definiteness check_diagonal(const array<T>& diagonal, const std::optional<array<T>>& fixed, const device_rows& rows,
                            solver_kind kind) {
    constexpr int positive = 1, negative = 2, faulty = 4;
    const int signs = rows.with("cg_signs", diagonal, fixed.has_value(), fixed ? *fixed : diagonal)
                          .reduce(op::bit_or,
                                  [](auto i, auto diagonal, auto has_fixed, auto fixed) {
                                      const auto sign = select(diagonal[i] > T{0}, int{positive}, int{negative});
                                      return select(isfinite(diagonal[i]) & (diagonal[i] != T{0}),
                                                    select(has_fixed & (fixed[i] != T{0}), 0, sign), int{faulty});
                                  })
                          .get();
    if ((signs & faulty) != 0) rows.agree([&] { refuse_faulty_entry(diagonal.read(), rows.first(), kind); });
    if (!kind.is_cg()) return definiteness::positive;
    if (signs == negative) return definiteness::negative;
    return signs == positive || signs == 0 ? definiteness::positive : definiteness::neither;
}

template <real T>
matrix_properties<T> make_jacobi_weights(const array<T>& diagonal, const device_rows& rows, solver_kind kind) {
    const auto [least, minus_most] = rows.with("cg_diagonal", diagonal).min([](auto i, auto diagonal) {
        const auto entry = abs(diagonal[i]);
        return std::make_tuple(select(entry == T{0}, std::numeric_limits<T>::max(), entry), -entry);
    });
    const bool is_zero = !(minus_most.get() < T{0});
    const T most = is_zero ? T{1} : -minus_most.get();
    const double smallest = is_zero ? 1 : cast<double>(least.get());

    matrix_properties<T> found{.scale_exponent = scale_exponent(smallest, cast<double>(most)),
                               .weights = array<T>(rows.count),
                               .spread = cast<double>(most) / smallest,
                               .asks_for_jacobi = kind.needs_diagonal()};
    found.largest_weight = std::ldexp(1.0, found.scale_exponent) / smallest;
    rows.with("cg_jacobi", two_to_the<T>(found.scale_exponent), most, kind.is_cg(), diagonal, found.weights)
        .run([](auto i, auto scale, auto most, auto drops_sign, auto diagonal, auto weights) {
            weights[i] = scale / select(diagonal[i] == T{0}, most, select(drops_sign, abs(diagonal[i]), diagonal[i]));
        });
    return found;
}

template <real T>
matrix_properties<T> analyse_stored_matrix(const array<T>& diagonal, std::optional<array<T>> fixed,
                                           const product<T>& multiply, const device_rows& rows, solver_kind kind) {
    const matrix_probe<T> probe(rows, multiply);
    if (!kind.trusts_diagonal()) {
        const row_quotients<T> quotients = probe.quotients();
        matrix_properties<T> found = make_jacobi_weights(quotients.size, rows, kind);
        found.has_penalties = found.spread > min_penalty_ratio && probe.has_penalties(quotients);
        return found;
    }
    const definiteness sign = check_diagonal(diagonal, fixed, rows, kind);
    matrix_properties<T> found = make_jacobi_weights(diagonal, rows, kind);
    found.sign = sign;
    found.fixed = std::move(fixed);
    found.has_penalties = found.spread > min_penalty_ratio && probe.has_penalties(diagonal);
    return found;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define ORIME_INSTANTIATE(T)                                                                                           \
    template definiteness check_diagonal(const array<T>&, const std::optional<array<T>>&, const device_rows&,          \
                                         solver_kind);                                                                 \
    template matrix_properties<T> make_jacobi_weights(const array<T>&, const device_rows&, solver_kind);               \
    template matrix_properties<T> analyse_stored_matrix(const array<T>&, std::optional<array<T>>, const product<T>&,   \
                                                        const device_rows&, solver_kind);
// NOLINTEND(bugprone-macro-parentheses)
ORIME_INSTANTIATE(float)
ORIME_INSTANTIATE(double)
ORIME_INSTANTIATE(double_float)
#undef ORIME_INSTANTIATE

} // namespace orime::detail
