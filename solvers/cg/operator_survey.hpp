// The conditioning of a matrix-free operator, which may be another matrix at each solve.
#pragma once

#include "solvers/cg/preconditioner.hpp"
#include "solvers/cg/probe.hpp"

namespace orime::detail {

template <real T>
class operator_survey {
public:
    /// `diagonal` is that of the operator as it is now. Throws input_error unless the operator is symmetric.
    operator_survey(const device_rows& rows, const product<T>& multiply, std::optional<array<T>> diagonal,
                    preconditioner kind);

    [[nodiscard]] std::shared_ptr<const conditioning<T>> latest() const { return known_; }

    /// It costs one product if the operator has not changed. Throws input_error if it is no longer symmetric.
    void update();

private:
    [[nodiscard]] conditioning<T> condition(const row_quotients<T>& found, const array<T>& diagonal) const;
    [[nodiscard]] array<T> diagonal_for(const array<T>& size) const;

    device_rows rows_;
    matrix_probe<T> probe_;
    preconditioner kind_;
    std::optional<array<T>> diagonal_; ///< A copy, since the user's need not outlive the set-up.
    array<T> size_at_set_up_;
    array<T> fingerprint_;
    std::shared_ptr<const conditioning<T>> known_;
};

extern template class operator_survey<float>;
extern template class operator_survey<double>;
extern template class operator_survey<double_float>;

} // namespace orime::detail
