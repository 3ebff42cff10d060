/// \file
/// What cg_solver and bicgstab_solver share: their options, their results, and all members but the constructors.
#pragma once

#include <orime/array.hpp>
#include <orime/csr.hpp>
#include <orime/device.hpp>
#include <orime/double_float.hpp>
#include <orime/multigrid.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace orime {
namespace detail {
template <real T>
struct solver_parts;

enum class krylov_method { cg, bicgstab };

constexpr std::int64_t default_max_iterations(std::int64_t rows) { return 20 * rows; }

} // namespace detail

/// The preconditioner of a solver.
enum class preconditioner {
    jacobi,   ///< Divides by the diagonal.
    none,     ///< Runs the plain method, but turns to Jacobi if a few huge rows would hide the others.
    multigrid ///< Runs a V-cycle of smoothed aggregation. It needs a stored matrix.
};

/// The choices that are fixed when a solver is constructed.
struct cg_setup {
    orime::preconditioner preconditioner = orime::preconditioner::jacobi; ///< The default is Jacobi.
    orime::device device = {};                                            ///< The device that runs the solves.
    /// Only multigrid uses these, and without any it takes a vector of ones. See rigid_body_modes().
    near_null_vectors near_null = {};
};

/// The state of a solve, as cg_options::monitor gets it.
struct cg_progress {
    std::int64_t iterations = 0; ///< The number of iterations so far.
    /// The residual by the method's recurrence, which drifts from the true |b - A x| / |b|.
    double relative_residual = 0;
};

/// The choices for one call of iterative_solver::solve().
struct cg_options {
    /// The relative tolerance, which by default is iterative_solver::default_rtol. A solve has converged when |b - A x|
    /// <= rtol |b|, and no huge rows hide the others from that test.
    std::optional<double> rtol = {};
    /// The limit on the iterations, which by default is 20 times the number of rows.
    std::optional<std::int64_t> max_iterations = {};
    /// Is called before the first iteration, and returns how many to run before its next call, or 0 to stop the solve.
    /// Each call waits for the device, but the result's bits do not depend on the calls.
    std::function<std::int64_t(const cg_progress&)> monitor = {};
    /// The absolute tolerance. The solve has also converged when |b - A x| <= atol.
    double atol = 0;
};

/// Why a solve ended.
enum class cg_status {
    converged,             ///< The true residual meets a tolerance.
    iteration_limit,       ///< The solve reached cg_options::max_iterations first.
    not_positive_definite, ///< CG has found that A is neither positive nor negative definite.
    stagnated,             ///< Rounding, or a singular system, keeps the true residual above the tolerance.
    not_finite,            ///< x is too large for its type, or the operator gave NaN or infinity.
    interrupted,           ///< The monitor returned 0.
    breakdown ///< BiCGStab broke down or diverged even after a restart, or CG's preconditioner is not definite.
};

/// Returns the enumerator's name, such as `iteration_limit`.
[[nodiscard]] std::string_view to_string(cg_status status);

/// The outcome of iterative_solver::solve().
struct cg_result {
    cg_status status = cg_status::converged; ///< Why the solve ended.
    std::int64_t iterations = 0;             ///< The number of iterations that it ran.
    /// The true |b - A x| / |b| of the returned x. It is 0 if b is zero, and infinite if the status is `not_finite`.
    double relative_residual = 0;
    /// Whether CG failed along a vector that A takes almost to zero. If so, A may be singular, and b
    /// inconsistent with it.
    bool may_be_singular = false;

    /// Returns whether the status is cg_status::converged.
    [[nodiscard]] bool converged() const { return status == cg_status::converged; }
};

/// A matrix that is never stored: that of a matrix-free solver, or the inverse that a preconditioner applies.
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

namespace detail {

template <class Matrix, class T>
concept matrix_of = std::same_as<Matrix, csr_view<T>> || std::same_as<Matrix, linear_operator<T>>;

} // namespace detail

/// The base of cg_solver and bicgstab_solver. Their constructors do the set-up, which any number of solves then share.
/// Threads that share a solver take turns.
/// \tparam T `float`, `double` or orime::double_float.
template <detail::real T>
class iterative_solver {
public:
    /// The default of cg_options::rtol.
    static constexpr double default_rtol = std::same_as<T, float> ? 1e-4 : 1e-8;

    ///@{
    /// A solver owns its set-up, and can be moved but not copied.
    iterative_solver(iterative_solver&&) noexcept;
    iterative_solver& operator=(iterative_solver&&) noexcept;
    ~iterative_solver();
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

    ///@{
    /// Gives a stored matrix new values, in the order of those that the constructor was given. A multigrid keeps its
    /// aggregates, and computes its levels anew.
    /// \throws input_error if their number differs, if the constructor would refuse them, or if the solver is
    /// matrix-free or distributed. The solver is then unchanged.
    /// \throws device_error if the device fails. The solver may then refuse to solve until an update succeeds.
    void update(std::span<const T> values);
    void update(const array<T>& values);
    ///@}

    /// Returns the levels of a multigrid, finest first. Another preconditioner has none.
    [[nodiscard]] std::vector<multigrid_level> levels() const;

protected:
    /// \cond
    iterative_solver(detail::krylov_method method, const csr_view<T>& matrix, const cg_setup& setup,
                     const linear_operator<T>* inverse);
    iterative_solver(detail::krylov_method method, const linear_operator<T>& matrix, const cg_setup& setup,
                     const linear_operator<T>* inverse);
    explicit iterative_solver(const detail::solver_parts<T>& parts);
    /// \endcond

private:
    class implementation;
    std::unique_ptr<implementation> implementation_;
};

extern template class iterative_solver<float>;
extern template class iterative_solver<double>;
extern template class iterative_solver<double_float>;

} // namespace orime
