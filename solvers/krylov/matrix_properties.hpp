// What a solver learns about A before it iterates: its scale, its sign, and the weights of the preconditioner.
#pragma once

#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

#include <orime/iterative_solver.hpp>

#include <optional>

namespace orime::detail {

enum class definiteness { positive, negative, neither };

struct solver_kind {
    krylov_method method = krylov_method::cg;
    orime::preconditioner preconditioner = orime::preconditioner::jacobi; ///< It is `none` beside the user's own.

    [[nodiscard]] bool is_cg() const { return method == krylov_method::cg; }
    [[nodiscard]] bool needs_diagonal() const { return preconditioner != orime::preconditioner::none; }
    /// An unsymmetric matrix may have a diagonal that says nothing of the size of its rows.
    [[nodiscard]] bool trusts_diagonal() const { return is_cg() || needs_diagonal(); }
};

template <real T>
struct matrix_properties {
    int scale_exponent = 0; ///< log2 of the scale, which jacobi.hpp explains.
    /// The definiteness that the signs on the diagonal leave possible. BiCGStab takes it for positive.
    definiteness sign = definiteness::positive;
    /// scale / diagonal, without its sign for CG. Without Jacobi they still weigh the residual.
    array<T> weights = {};
    double largest_weight = 1;
    double spread = 1;          ///< The largest magnitude on the diagonal over the smallest.
    bool has_penalties = false; ///< Some boundary conditions are imposed by a huge diagonal.
    bool asks_for_jacobi = false;
    /// A fixed (Dirichlet) row has only a diagonal entry. If their columns keep A from being symmetric, this holds the
    /// diagonal in those rows, and zero in the others.
    std::optional<array<T>> fixed = {};

    [[nodiscard]] bool has_huge_rows() const { return has_penalties || spread > 1e12; }
    /// A plain method loses the small rows in the rounding of huge ones.
    [[nodiscard]] bool starts_with_jacobi() const { return asks_for_jacobi || has_huge_rows(); }
};

/// Gives the sign of the rows that are not fixed. Throws input_error for a diagonal that is not finite or, with Jacobi,
/// that has a zero.
template <real T>
definiteness check_diagonal(const array<T>& diagonal, const std::optional<array<T>>& fixed, const device_rows& rows,
                            solver_kind kind);

/// Finds the scale and the weights. `diagonal` is finite, and may be an estimate.
template <real T>
matrix_properties<T> make_jacobi_weights(const array<T>& diagonal, const device_rows& rows, solver_kind kind);

/// Finds all properties of a stored matrix.
template <real T>
matrix_properties<T> analyse_stored_matrix(const array<T>& diagonal, std::optional<array<T>> fixed,
                                           const product<T>& multiply, const device_rows& rows, solver_kind kind);

} // namespace orime::detail
