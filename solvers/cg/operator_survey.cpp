#include "solvers/cg/operator_survey.hpp"

#include "solvers/cg/scaling.hpp"

#include <orime/error.hpp>

namespace orime::detail {

template <real T>
operator_survey<T>::operator_survey(const device_rows& rows, const product<T>& multiply,
                                    std::optional<array<T>> diagonal, preconditioner kind)
    : rows_(rows), probe_(rows, multiply), kind_(kind), diagonal_(std::move(diagonal)) {
    if (diagonal_) check_diagonal<T>(*diagonal_, std::nullopt, rows_, kind_); // Before the operator runs.
    row_quotients<T> found = probe_.quotients();
    conditioning<T> known = condition(found, diagonal_ ? *diagonal_ : found.size);
    if (diagonal_) {
        if (check_diagonal(*diagonal_, known.fixed, rows_, kind_) == definiteness::neither)
            known.sign = definiteness::neither;
        size_at_set_up_ = std::move(found.size);
    }
    known_ = std::make_shared<const conditioning<T>>(std::move(known));
    fingerprint_ = probe_.fingerprint();
}

template <real T>
void operator_survey<T>::update() {
    array<T> fingerprint = probe_.fingerprint();
    if (probe_.are_same(fingerprint, fingerprint_)) return;
    const row_quotients<T> found = probe_.quotients();
    known_ = std::make_shared<const conditioning<T>>(diagonal_ ? condition(found, diagonal_for(found.size))
                                                               : condition(found, found.size));
    fingerprint_ = std::move(fingerprint);
}

template <real T>
conditioning<T> operator_survey<T>::condition(const row_quotients<T>& found, const array<T>& diagonal) const {
    conditioning<T> known = weigh_rows(diagonal, rows_, kind_);
    known.fixed = probe_.fixed_rows(found);
    const symmetry_probe verdict = probe_.test_symmetry(found.size, known.fixed);
    if (!verdict.is_symmetric)
        throw input_error("the operator is not symmetric: u . A v differs from v . A u for random u and v; CG needs a "
                          "linear and symmetric one, so look for a boundary row that is scaled unlike its column, for "
                          "a one-sided difference, or for a constant term, which belongs in b");
    known.sign = verdict.is_negative ? definiteness::negative : definiteness::positive;
    known.has_penalties = known.spread > least_spread_of_penalties && probe_.has_penalties(found);
    return known;
}

/// The diagonal of the set-up, grown as the rows have. The probes measure that growth only roughly, so while it is much
/// the same in all rows, one power of two serves them better.
template <real T>
array<T> operator_survey<T>::diagonal_for(const array<T>& size) const {
    const auto [least, minus_most] =
        rows_.with("cg_growth", size, size_at_set_up_).min([](auto i, auto now, auto then) {
            const auto growth = select(now[i] == then[i], T{1}, now[i] / then[i]);
            return std::make_tuple(growth, -growth);
        });
    const auto lowest = cast<double>(least.get()), highest = -cast<double>(minus_most.get());
    const bool is_even = std::isnormal(lowest) && std::isnormal(highest) && highest / 16 <= lowest;
    array<T> estimate(rows_.count);
    rows_
        .with("cg_estimate", is_even ? two_to_the<T>(std::ilogb(highest)) : T{0}, *diagonal_, size, size_at_set_up_,
              estimate)
        .run([](auto i, auto even_growth, auto diagonal, auto now, auto then, auto estimate) {
            const auto grown = select(even_growth > T{0}, diagonal[i] * even_growth, diagonal[i] / then[i] * now[i]);
            estimate[i] = select(isfinite(grown) & (grown != T{0}), grown, now[i]);
        });
    return estimate;
}

template class operator_survey<float>;
template class operator_survey<double>;
template class operator_survey<double_float>;

} // namespace orime::detail
