/// \file
/// The conjugate gradient method for symmetric definite systems A x = b.
#pragma once

#include <orime/array.hpp>
#include <orime/csr.hpp>
#include <orime/device.hpp>
#include <orime/double_float.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace orime {
namespace detail {
template <real T>
struct cg_parts;

constexpr std::int64_t default_max_iterations(std::int64_t rows) { return 20 * rows; }

} // namespace detail

/// The preconditioner of a cg_solver.
enum class preconditioner {
    jacobi, ///< Divides by the diagonal.
    none    ///< Runs plain CG, but turns to Jacobi if a few huge rows would hide the others.
};

/// The choices that are fixed when a cg_solver is constructed.
struct cg_setup {
    orime::preconditioner preconditioner = orime::preconditioner::jacobi; ///< The default is Jacobi.
    orime::device device = {};                                            ///< The device that runs the solves.
};

/// The state of a solve, as cg_options::monitor gets it.
struct cg_progress {
    std::int64_t iterations = 0; ///< The number of iterations so far.
    /// The residual by CG's recurrence, which drifts from the true |b - A x| / |b|.
    double relative_residual = 0;
};

/// The choices for one call of cg_solver::solve().
struct cg_options {
    /// The relative tolerance, which by default is cg_solver::default_rtol. A solve has converged when |b - A x| <=
    /// rtol |b|, and no huge rows hide the others from that test.
    std::optional<double> rtol = {};
    /// The limit on the iterations, which by default is 20 times the number of rows.
    std::optional<std::int64_t> max_iterations = {};
    /// Is called before the first iteration, and returns how many to run before its next call, or 0 to stop the solve.
    /// Each call waits for the device, but the result's bits do not depend on the calls.
    std::function<std::int64_t(const cg_progress&)> monitor = {};
};

/// Why a solve ended.
enum class cg_status {
    converged,             ///< The true residual meets cg_options::rtol.
    iteration_limit,       ///< The solve reached cg_options::max_iterations first.
    not_positive_definite, ///< A is neither positive nor negative definite.
    stagnated,             ///< Rounding, or a singular system, keeps the true residual above the tolerance.
    not_finite,            ///< x is too large for its type, or the operator gave NaN or infinity.
    interrupted            ///< The monitor returned 0.
};

/// Returns the enumerator's name, such as `iteration_limit`.
[[nodiscard]] std::string_view to_string(cg_status status);

/// The outcome of cg_solver::solve().
struct cg_result {
    cg_status status = cg_status::converged; ///< Why the solve ended.
    std::int64_t iterations = 0;             ///< The number of iterations that it ran.
    /// The true |b - A x| / |b| of the returned x. It is 0 if b is zero, and infinite if the status is `not_finite`.
    double relative_residual = 0;
    /// Whether the solve failed along a vector that A takes almost to zero. If so, A may be singular, and b
    /// inconsistent with it.
    bool may_be_singular = false;

    /// Returns whether the status is cg_status::converged.
    [[nodiscard]] bool converged() const { return status == cg_status::converged; }
};

/// A symmetric definite matrix that is never stored, for a matrix-free cg_solver.
template <detail::real T>
struct linear_operator {
    std::int64_t rows = 0; ///< The number of rows, and of columns.
    /// Launches the loops that set y = A x, on the solver's device. Each solve records them afresh, so the rules of
    /// record() hold, and what the function captures must outlive the solver.
    std::function<void(const array<T>& x, array<T>& y)> apply;
    /// The diagonal of A, which only Jacobi preconditioning needs. The set-up copies it, and the solver rescales that
    /// copy if A changes.
    std::span<const T> diagonal = {};
};

/// Solves A x = b by conjugate gradients, with the same bits on every device. A is symmetric, and positive or negative
/// definite. The constructor does the set-up, which any number of solves then share. Threads that share a solver take
/// turns.
/// \code
/// const std::vector<int> row_start{0, 2, 4}, column{0, 1, 0, 1};
/// const std::vector<double> value{4, 1, 1, 3}, b{1, 2};
/// std::vector<double> solution(2);
/// orime::cg_solver<double> solver(orime::csr_view(row_start, column, value));
/// const orime::cg_result result = solver.solve(b, solution, {.rtol = 1e-10});
/// \endcode
/// \tparam T `float`, `double` or orime::double_float.
template <detail::real T>
class cg_solver {
public:
    /// The default of cg_options::rtol.
    static constexpr double default_rtol = std::same_as<T, float> ? 1e-4 : 1e-8;

    /// Copies a stored matrix to the device, in a format that suits both.
    /// \throws input_error if the arrays are malformed or hold NaN or infinity, if the matrix is not symmetric, or if
    /// its diagonal has a zero under Jacobi.
    explicit cg_solver(const csr_view<T>& matrix, const cg_setup& setup = {});
    /// Sets up a matrix-free solver. It applies the operator to a few random vectors, to learn its scale and its sign.
    /// \throws input_error if the operator is not symmetric or has no `apply`, or if Jacobi lacks a finite, nonzero
    /// diagonal of the right length.
    explicit cg_solver(const linear_operator<T>& matrix, const cg_setup& setup = {});
    /// \private
    explicit cg_solver(const detail::cg_parts<T>& parts);
    ///@{
    /// A solver owns its set-up, and can be moved but not copied.
    cg_solver(cg_solver&&) noexcept;
    cg_solver& operator=(cg_solver&&) noexcept;
    ~cg_solver();
    ///@}

    /// Solves A x = b, where `x` holds the first guess on entry. Ranges that are in a data_region stay on the device.
    ///
    /// A failure to converge is not an exception: see cg_result::status. After a breakdown, `x` is the best iterate
    /// that the solve has seen. At the iteration limit or an interruption it is the last, unless the residual has risen
    /// far.
    /// \throws input_error if `b` or `x` has the wrong size or holds NaN or infinity, if they overlap, if an option is
    /// negative or not finite, or if a monitor or an operator calls a solver that is busy.
    cg_result solve(std::span<const T> b, std::span<T> x, const cg_options& options = {});
    /// Solves A x = b in the same way, for arrays, which stay on the device.
    cg_result solve(const array<T>& b, array<T>& x, const cg_options& options = {});

private:
    class implementation;
    std::unique_ptr<implementation> implementation_;
};

extern template class cg_solver<float>;
extern template class cg_solver<double>;
extern template class cg_solver<double_float>;

} // namespace orime
