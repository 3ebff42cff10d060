#include "solvers/krylov/operator_analysis.hpp"

#include "solvers/krylov/scaling.hpp"

#include <orime/error.hpp>

namespace orime::detail {

template <real T>
operator_analysis<T>::operator_analysis(const device_rows& rows, const product<T>& multiply,
                                        std::optional<array<T>> diagonal, solver_kind kind)
    : rows_(rows), probe_(rows, multiply), kind_(kind), diagonal_(std::move(diagonal)) {
    if (diagonal_) check_diagonal<T>(*diagonal_, std::nullopt, rows_, kind_); // Before the operator runs.
    row_quotients<T> found = probe_.quotients();
    matrix_properties<T> properties = analyse(found, diagonal_ ? *diagonal_ : found.size);
    if (diagonal_) {
        if (check_diagonal(*diagonal_, properties.fixed, rows_, kind_) == definiteness::neither)
            properties.sign = definiteness::neither;
        size_at_set_up_ = std::move(found.size);
    }
    properties_ = std::make_shared<matrix_properties<T>>(std::move(properties));
    fingerprint_ = probe_.fingerprint();
}

template <real T>
void operator_analysis<T>::update() {
    array<T> fingerprint = probe_.fingerprint();
    if (probe_.are_same(fingerprint, fingerprint_)) return;
    const row_quotients<T> found = probe_.quotients();
    properties_ = std::make_shared<matrix_properties<T>>(diagonal_ ? analyse(found, diagonal_for(found.size))
                                                                   : analyse(found, found.size));
    fingerprint_ = std::move(fingerprint);
}

template <real T>
matrix_properties<T> operator_analysis<T>::analyse(const row_quotients<T>& found, const array<T>& diagonal) const {
    matrix_properties<T> properties = make_jacobi_weights(diagonal, rows_, kind_);
    properties.has_penalties = properties.spread > min_penalty_ratio && probe_.has_penalties(found);
    if (!kind_.is_cg()) return properties;

    properties.fixed = probe_.fixed_rows(found);
    const symmetry_probe verdict = probe_.test_symmetry(found.size, properties.fixed);
    if (!verdict.is_symmetric)
        throw input_error("the operator is not symmetric: u . A v differs from v . A u for random u and v; CG needs a "
                          "linear and symmetric one, so look for a boundary row that is scaled unlike its column, for "
                          "a one-sided difference, or for a constant term, which belongs in b; if it is meant "
                          "to be unsymmetric, use bicgstab_solver");
    properties.sign = verdict.is_negative ? definiteness::negative : definiteness::positive;
    return properties;
}

/// The diagonal of the set-up, grown as the rows have. The probes measure that growth only roughly, so while it is much
/// the same in all rows, one power of two serves them better.
template <real T>
array<T> operator_analysis<T>::diagonal_for(const array<T>& size) const {
    const auto [least, minus_most] =
        rows_.with("cg_growth", size, size_at_set_up_).min(unvectorised([](auto i, auto now, auto then) {
            const auto growth = select(now[i] == then[i], T{1}, now[i] / then[i]);
            return std::make_tuple(growth, -growth);
        }));
    const auto lowest = cast<double>(least.get()), highest = -cast<double>(minus_most.get());
    const bool is_even = std::isnormal(lowest) && std::isnormal(highest) && highest / 16 <= lowest;
    array<T> estimate(rows_.count);
    rows_
        .with("cg_estimate", is_even ? two_to_the<T>(std::ilogb(highest)) : T{0}, *diagonal_, size, size_at_set_up_,
              estimate)
        .run(unvectorised([](auto i, auto even_growth, auto diagonal, auto now, auto then, auto estimate) {
            const auto grown = select(even_growth > T{0}, diagonal[i] * even_growth, diagonal[i] / then[i] * now[i]);
            estimate[i] = select(isfinite(grown) & (grown != T{0}), grown, now[i]);
        }));
    return estimate;
}

template class operator_analysis<float>;
template class operator_analysis<double>;
template class operator_analysis<double_float>;

} // namespace orime::detail
