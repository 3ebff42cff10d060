// The public solver: checks its arguments, and puts the operator, the preconditioner and the iteration together.
// Each precision has a file of its own, so that their kernels compile side by side.
#pragma once

#include "solvers/cg/preconditioner.hpp"
#include "solvers/cg/refinement.hpp"

#include <orime/data_region.hpp>

namespace orime {
namespace detail {

template <real T>
cg_limits limits_for(const cg_options& options, std::int64_t rows) {
    const cg_limits limits{options.rtol.value_or(cg_solver<T>::default_rtol),
                           options.max_iterations.value_or(20 * rows)};
    if (!std::isfinite(limits.rtol) || limits.rtol < 0)
        throw input_error(fmt::format("rtol is {}, and must be finite and not negative", limits.rtol));
    if (limits.iterations < 0)
        throw input_error(fmt::format("max_iterations is {}, and must not be negative", limits.iterations));
    return limits;
}

template <real T>
void check_operator(const linear_operator<T>& matrix, const cg_setup& setup) {
    if (matrix.rows < 0) throw input_error(fmt::format("the operator has {} rows", matrix.rows));
    if (!matrix.apply) throw input_error("the operator has no apply function");
    if (std::ssize(matrix.diagonal) == matrix.rows) return;
    if (!matrix.diagonal.empty())
        throw input_error(fmt::format("the operator has {} rows, but its diagonal has {} entries", matrix.rows,
                                      matrix.diagonal.size()));
    if (setup.preconditioner == preconditioner::jacobi)
        throw input_error("Jacobi needs the operator's diagonal; give it, or choose preconditioner::none");
}

template <real T>
product<T> operator_product(const linear_operator<T>& matrix, const device_rows& rows) {
    return [apply = matrix.apply, rows](const array<T>& x, array<T>& y) {
        apply(x, y);
        return dot(rows, x, y);
    };
}

template <real T>
cg_iteration<T, device_rows> make_iteration(const device_rows& rows, const product<T>& multiply,
                                            const conditioning<T>& known) {
    if (known.jacobi_weights.size() > 0) return {rows, multiply, known.jacobi_weights, known.root_exponent};
    return {rows, multiply, two_to_the<T>(-known.root_exponent), known.root_exponent};
}

inline void refuse_shared_memory() { throw input_error("b and x share memory, but b is needed until the solve ends"); }

} // namespace detail

template <detail::real T>
class cg_solver<T>::implementation {
public:
    implementation(const detail::device_rows& rows, detail::product<T> multiply, const detail::conditioning<T>& known)
        : multiply_(std::move(multiply)), may_be_definite_(known.may_be_definite),
          iteration_(detail::make_iteration(rows, multiply_, known)) {}

    [[nodiscard]] const device& target() const { return iteration_.rows().device; }

    [[nodiscard]] detail::cg_limits check(std::int64_t in_b, std::int64_t in_x, const cg_options& options) const {
        const std::int64_t rows = iteration_.rows().count;
        if (in_b != rows || in_x != rows)
            throw input_error(fmt::format("the matrix has {} rows, but b has {} and x has {}", rows, in_b, in_x));
        return detail::limits_for<T>(options, rows);
    }

    template <class Given, class Vector>
    cg_result solve(const Given& b, Vector& x, const detail::cg_limits& limits) {
        if (iteration_.rows().count == 0) return {};
        return detail::refine(iteration_, b, x, limits, may_be_definite_);
    }

private:
    detail::product<T> multiply_; ///< Kept, because a user's operator may own what its loops use.
    bool may_be_definite_;
    detail::cg_iteration<T, detail::device_rows> iteration_;
};

template <detail::real T>
cg_solver<T>::cg_solver(const csr_view<T>& matrix, const cg_setup& setup) {
    std::optional<detail::checked_csr<T>> checked(std::in_place, matrix, setup.device);
    const detail::device_rows rows{setup.device, checked->rows()};
    const detail::conditioning<T> known = detail::condition_by_diagonal(checked->diagonal(), setup);
    detail::product<T> multiply = detail::make_product(*checked, detail::choose_format(*checked, setup.device.kind()));
    checked.reset(); // Its memory serves the vectors.
    implementation_ = std::make_unique<implementation>(rows, std::move(multiply), known);
}

template <detail::real T>
cg_solver<T>::cg_solver(const linear_operator<T>& matrix, const cg_setup& setup) {
    detail::check_operator(matrix, setup);
    const detail::device_rows rows{setup.device, matrix.rows};
    detail::product<T> multiply = detail::operator_product(matrix, rows);
    const detail::conditioning<T> known = matrix.diagonal.empty()
                                              ? detail::condition_by_probe(multiply, rows)
                                              : detail::condition_by_diagonal(array<T>(matrix.diagonal), setup);
    implementation_ = std::make_unique<implementation>(rows, std::move(multiply), known);
}

template <detail::real T>
cg_solver<T>::cg_solver(cg_solver&&) noexcept = default;
template <detail::real T>
cg_solver<T>& cg_solver<T>::operator=(cg_solver&&) noexcept = default;
template <detail::real T>
cg_solver<T>::~cg_solver() = default;

template <detail::real T>
cg_result cg_solver<T>::solve(std::span<const T> b, std::span<T> x, const cg_options& options) {
    const detail::cg_limits limits = implementation_->check(std::ssize(b), std::ssize(x), options);
    const std::less<const T*> before;
    if (before(b.data(), x.data() + x.size()) && before(x.data(), b.data() + b.size())) detail::refuse_shared_memory();
    data_region region(implementation_->target(), copyin(b), copy(x));
    const cg_result result = implementation_->solve(b, x, limits);
    region.close();
    return result;
}

template <detail::real T>
cg_result cg_solver<T>::solve(const array<T>& b, array<T>& x, const cg_options& options) {
    const detail::cg_limits limits = implementation_->check(b.size(), x.size(), options);
    if (&b == &x) detail::refuse_shared_memory();
    return implementation_->solve(b, x, limits);
}

} // namespace orime
