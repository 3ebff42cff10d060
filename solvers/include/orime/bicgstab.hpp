/// \file
/// The stabilised biconjugate gradient method, for systems A x = b that need not be symmetric.
#pragma once

#include <orime/iterative_solver.hpp>

namespace orime {

/// Solves A x = b by BiCGStab, with the same bits on every device. It has the options, the preconditioners and the
/// results of cg_solver. An iteration applies A and the preconditioner twice.
/// \code
/// const std::vector<int> row_start{0, 2, 4}, column{0, 1, 0, 1};
/// const std::vector<double> value{4, 1, -2, 3}, b{1, 2};
/// std::vector<double> solution(2);
/// orime::bicgstab_solver<double> solver(orime::csr_view(row_start, column, value));
/// const orime::cg_result result = solver.solve(b, solution);
/// \endcode
/// \tparam T `float`, `double` or orime::double_float.
template <detail::real T>
class bicgstab_solver : public iterative_solver<T> {
public:
    /// Copies a stored matrix to the device, in a format that suits both.
    /// \throws input_error as cg_solver's constructor does, but not for a lack of symmetry.
    explicit bicgstab_solver(const csr_view<T>& matrix, const cg_setup& setup = {})
        : iterative_solver<T>(detail::krylov_method::bicgstab, matrix, setup, nullptr) {}
    /// Sets up a matrix-free solver. It applies the operator to a few random vectors, to learn its scale.
    /// \throws input_error as cg_solver's constructor does, but not for a lack of symmetry.
    explicit bicgstab_solver(const linear_operator<T>& matrix, const cg_setup& setup = {})
        : iterative_solver<T>(detail::krylov_method::bicgstab, matrix, setup, nullptr) {}
    /// Sets up either kind with a preconditioner of your own, whose `apply` sets y near to A^-1 x.
    /// \throws input_error also if that has other rows than A or no `apply`, or if `setup` asks for multigrid.
    template <detail::matrix_of<T> Matrix, std::same_as<linear_operator<T>> Inverse>
    bicgstab_solver(const Matrix& matrix, const Inverse& inverse, const cg_setup& setup = {})
        : iterative_solver<T>(detail::krylov_method::bicgstab, matrix, setup, &inverse) {}
    /// \private
    explicit bicgstab_solver(const detail::solver_parts<T>& parts) : iterative_solver<T>(parts) {}
};

/// Deduces the precision from a preconditioner of your own.
template <class Matrix, class T>
bicgstab_solver(const Matrix&, const linear_operator<T>&, const cg_setup& = {}) -> bicgstab_solver<T>;

} // namespace orime
