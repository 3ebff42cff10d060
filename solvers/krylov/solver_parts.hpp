// The set-up of a solver, on one device or on one rank's rows.
#pragma once

#include "solvers/krylov/operator_analysis.hpp"
#include "solvers/multigrid/preconditioner.hpp"

namespace orime::detail {

/// Moves vectors between the rows that the user has on this rank and those that the solver has. It is collective.
class row_mover {
public:
    virtual ~row_mover() = default;

    virtual void to_solver(const void* given, void* moved, std::size_t row_bytes) const = 0;
    virtual void to_user(const void* moved, void* given, std::size_t row_bytes) const = 0;

    index_run given_rows;
};

template <real T>
struct solver_parts {
    solver_kind kind;
    device_rows rows;
    product<T> multiply;
    std::shared_ptr<matrix_properties<T>> properties;
    std::shared_ptr<operator_analysis<T>> analysis = {}; ///< Only a matrix-free operator has one.
    std::shared_ptr<const sparse_pattern> pattern = {};  ///< Only a matrix on one device has this and the next.
    stored_pointer<T> matrix = {};
    std::shared_ptr<detail::multigrid<T>> multigrid = {};
    decltype(linear_operator<T>::apply) own_inverse = {}; ///< This is the user's preconditioner.
    std::shared_ptr<const row_mover> mover = {};          ///< It is null if the solver has the user's rows.

    /// `finish` is what the caller will do with the result. It is rehearsed, so that all kernels compile side by side.
    static solver_parts from_csr(const csr_view<T>& given, solver_kind kind, const cg_setup& setup,
                                 void (*finish)(const solver_parts&));
    /// For a matrix that has been checked and stored. `fixed` is what require_symmetric gave.
    static solver_parts from_product(const device_rows& rows, product<T> stored, const array<T>& diagonal,
                                     std::optional<array<T>> fixed, solver_kind kind);
    /// `has_diagonal` speaks for all ranks, since one without rows cannot tell.
    static solver_parts from_operator(const linear_operator<T>& given, const device_rows& rows, bool has_diagonal,
                                      solver_kind kind);

    /// Calls `once_accepted` after the checks of the values, before it changes anything. Returns whether the
    /// graphs that were recorded before still hold.
    bool update(vector_ref<const T> values, const std::function<void()>& once_accepted);
};

extern template struct solver_parts<float>;
extern template struct solver_parts<double>;
extern template struct solver_parts<double_float>;

} // namespace orime::detail
