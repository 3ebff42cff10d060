/// \file
/// The conjugate gradient method for symmetric definite systems A x = b.
#pragma once

#include <orime/iterative_solver.hpp>

namespace orime {

/// Solves A x = b by conjugate gradients, with the same bits on every device. A is symmetric, and positive or negative
/// definite.
/// \code
/// const std::vector<int> row_start{0, 2, 4}, column{0, 1, 0, 1};
/// const std::vector<double> value{4, 1, 1, 3}, b{1, 2};
/// std::vector<double> solution(2);
/// orime::cg_solver<double> solver(orime::csr_view(row_start, column, value));
/// const orime::cg_result result = solver.solve(b, solution, {.rtol = 1e-10});
/// \endcode
/// \tparam T `float`, `double` or orime::double_float.
template <detail::real T>
class cg_solver : public iterative_solver<T> {
public:
    /// Copies a stored matrix to the device, in a format that suits both.
    /// \throws input_error if the arrays or the near-null vectors are malformed or hold NaN or infinity, if the matrix
    /// is not symmetric, or if its diagonal has a zero under Jacobi or multigrid.
    explicit cg_solver(const csr_view<T>& matrix, const cg_setup& setup = {})
        : iterative_solver<T>(detail::krylov_method::cg, matrix, setup, nullptr) {}
    /// Sets up a matrix-free solver. It applies the operator to a few random vectors, to learn its scale and its sign.
    /// \throws input_error if the operator is not symmetric or has no `apply`, if Jacobi lacks a finite, nonzero
    /// diagonal of the right length, or if `setup` asks for multigrid.
    explicit cg_solver(const linear_operator<T>& matrix, const cg_setup& setup = {})
        : iterative_solver<T>(detail::krylov_method::cg, matrix, setup, nullptr) {}
    /// Sets up either kind with a preconditioner of your own, whose `apply` sets y near to A^-1 x. It must be
    /// symmetric and definite.
    /// \throws input_error also if that has other rows than A or no `apply`, or if `setup` asks for multigrid.
    template <detail::matrix_of<T> Matrix, std::same_as<linear_operator<T>> Inverse>
    cg_solver(const Matrix& matrix, const Inverse& inverse, const cg_setup& setup = {})
        : iterative_solver<T>(detail::krylov_method::cg, matrix, setup, &inverse) {}
    /// \private
    explicit cg_solver(const detail::solver_parts<T>& parts) : iterative_solver<T>(parts) {}
};

/// Deduces the precision from a preconditioner of your own.
template <class Matrix, class T>
cg_solver(const Matrix&, const linear_operator<T>&, const cg_setup& = {}) -> cg_solver<T>;

} // namespace orime
