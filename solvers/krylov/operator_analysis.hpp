// Finds the properties of a matrix-free operator, and finds them again whenever it has changed between solves.
#pragma once

#include "solvers/krylov/matrix_properties.hpp"
#include "solvers/krylov/probe.hpp"

namespace orime::detail {

template <real T>
class operator_analysis {
public:
    /// `diagonal` is that of the operator as it is now. CG throws input_error unless the operator is symmetric.
    operator_analysis(const device_rows& rows, const product<T>& multiply, std::optional<array<T>> diagonal,
                      solver_kind kind);

    [[nodiscard]] std::shared_ptr<matrix_properties<T>> latest() const { return properties_; }

    /// Looks for a change, which costs one product if there is none. Throws input_error if A is no longer symmetric.
    void update();

private:
    [[nodiscard]] matrix_properties<T> analyse(const row_quotients<T>& found, const array<T>& diagonal) const;
    [[nodiscard]] array<T> diagonal_for(const array<T>& size) const;

    device_rows rows_;
    matrix_probe<T> probe_;
    solver_kind kind_;
    std::optional<array<T>> diagonal_; ///< It is a copy, since the user's need not outlive the set-up.
    array<T> size_at_set_up_;
    array<T> fingerprint_;
    std::shared_ptr<matrix_properties<T>> properties_;
};

extern template class operator_analysis<float>;
extern template class operator_analysis<double>;
extern template class operator_analysis<double_float>;

} // namespace orime::detail
