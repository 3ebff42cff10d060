// The conjugate gradient method for symmetric definite systems A x = b.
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

enum class preconditioner { jacobi, none };

struct cg_setup {
    orime::preconditioner preconditioner = orime::preconditioner::jacobi;
    orime::device device = {};
};

struct cg_progress {
    std::int64_t iterations = 0;
    /// By CG's recurrence, which drifts from the true |b - A x| / |b|.
    double relative_residual = 0;
};

struct cg_options {
    /// Converged means |b - A x| <= rtol |b|, and that no huge rows hide the others from that test.
    /// The default is 1e-4 in float, and else 1e-8.
    std::optional<double> rtol = {};
    /// The default is 20 times the number of rows.
    std::optional<std::int64_t> max_iterations = {};
    /// Called before the first iteration. It returns how many to run before its next call, or 0 to end the solve.
    /// Each call waits for the device, and changes no bit.
    std::function<std::int64_t(const cg_progress&)> monitor = {};
};

enum class cg_status {
    converged,
    iteration_limit,
    not_positive_definite, ///< Nor is it negative definite.
    stagnated,             ///< Rounding, or a singular system, keeps the true residual above the tolerance.
    not_finite,            ///< x is too large for its type, or the operator gave NaN or infinity.
    interrupted            ///< The monitor returned 0.
};

/// The enumerator's name, such as "iteration_limit".
[[nodiscard]] std::string_view to_string(cg_status status);

struct cg_result {
    cg_status status = cg_status::converged;
    std::int64_t iterations = 0;
    /// The true |b - A x| / |b| of the x returned: 0 if b is zero, infinity if the status is not_finite.
    double relative_residual = 0;
    /// The solve failed along a vector that A takes almost to zero: A may be singular, and b inconsistent with it.
    bool may_be_singular = false;

    [[nodiscard]] bool converged() const { return status == cg_status::converged; }
};

/// A matrix that is never stored.
template <detail::real T>
struct linear_operator {
    std::int64_t rows = 0;
    /// Launches the loops that set y = A x, on the solver's device. Each solve records them afresh, so the rules of
    /// orime::record hold, and what the function captures must outlive the solver.
    std::function<void(const array<T>& x, array<T>& y)> apply;
    /// Needed for Jacobi preconditioning only. The set-up copies it, and the solver rescales it if A changes.
    std::span<const T> diagonal = {};
};

/// The constructor does the set-up, which any number of solves then share. It copies the matrix, and throws
/// input_error if that is not symmetric. Threads that solve at once take turns.
template <detail::real T>
class cg_solver {
public:
    static constexpr double default_rtol = std::same_as<T, float> ? 1e-4 : 1e-8;

    explicit cg_solver(const csr_view<T>& matrix, const cg_setup& setup = {});
    explicit cg_solver(const linear_operator<T>& matrix, const cg_setup& setup = {});
    explicit cg_solver(const detail::cg_parts<T>& parts);
    cg_solver(cg_solver&&) noexcept;
    cg_solver& operator=(cg_solver&&) noexcept;
    ~cg_solver();

    /// x holds the first guess on entry. After a breakdown it holds the best iterate, and else the last.
    cg_result solve(std::span<const T> b, std::span<T> x, const cg_options& options = {});
    /// The same, with b and x staying on the device.
    cg_result solve(const array<T>& b, array<T>& x, const cg_options& options = {});

private:
    class implementation;
    std::unique_ptr<implementation> implementation_;
};

extern template class cg_solver<float>;
extern template class cg_solver<double>;
extern template class cg_solver<double_float>;

} // namespace orime
