// The set-up of a solver, on one device or on one rank's rows.
#pragma once

#include "solvers/cg/operator_analysis.hpp"

namespace orime::detail {

template <real T>
struct cg_parts {
    device_rows rows;
    product<T> multiply;
    std::shared_ptr<const matrix_properties<T>> properties;
    std::shared_ptr<operator_analysis<T>> analysis = {}; ///< It is null for a stored matrix, which cannot change.

    /// `finish` is what the caller will do with the result. It is rehearsed, so that all kernels compile side by side.
    static cg_parts from_csr(const csr_view<T>& matrix, const cg_setup& setup, void (*finish)(const cg_parts&));
    /// For a matrix that has been checked and stored. `fixed` is what require_symmetric gave.
    static cg_parts from_product(const device_rows& rows, product<T> stored, const array<T>& diagonal,
                                 const std::optional<std::vector<T>>& fixed, preconditioner kind);
    /// `has_diagonal` speaks for all ranks, since one without rows cannot tell.
    static cg_parts from_operator(const linear_operator<T>& matrix, const device_rows& rows, bool has_diagonal,
                                  preconditioner kind);
};

extern template struct cg_parts<float>;
extern template struct cg_parts<double>;
extern template struct cg_parts<double_float>;

} // namespace orime::detail
