// The public solver: checks its arguments, and puts the operator, the preconditioner and the iteration together.
// Each precision has a file of its own, so that their kernels compile side by side.
#pragma once

#include "solvers/cg/cg_parts.hpp"
#include "solvers/cg/refinement.hpp"
#include "solvers/cg/solve_lock.hpp"

#include <orime/data_region.hpp>

namespace orime {
namespace detail {

template <real T>
cg_limits limits_for(const cg_options& options, std::int64_t rows) {
    cg_limits limits{options.rtol.value_or(cg_solver<T>::default_rtol),
                     options.max_iterations.value_or(default_max_iterations(rows)), options.monitor};
    if (!std::isfinite(limits.rtol) || limits.rtol < 0)
        throw input_error(fmt::format("rtol is {}, and must be finite and not negative", limits.rtol));
    if (limits.iterations < 0)
        throw input_error(fmt::format("max_iterations is {}, and must not be negative", limits.iterations));
    return limits;
}

} // namespace detail

template <detail::real T>
class cg_solver<T>::implementation {
public:
    explicit implementation(const detail::cg_parts<T>& parts)
        : multiply_(parts.multiply), analysis_(parts.analysis), system_(parts.rows) {
        system_.set_operator(multiply_, parts.properties);
        system_.build_kernels();
    }

    /// Ranks could admit their threads in different orders, so a distributed solver makes none wait.
    [[nodiscard]] detail::solve_lock lock() { return {is_busy_, system_.rows().share == nullptr}; }

    [[nodiscard]] const device& target() const { return system_.rows().device; }

    [[nodiscard]] detail::cg_limits check(std::int64_t b_size, std::int64_t x_size, bool overlap,
                                          const cg_options& options) const {
        const detail::device_rows& rows = system_.rows();
        detail::cg_limits limits{};
        rows.agree([&] {
            if (b_size != rows.count || x_size != rows.count)
                throw input_error(
                    fmt::format("the matrix has {} rows, but b has {} and x has {}", rows.count, b_size, x_size));
            limits = detail::limits_for<T>(options, rows.total);
            if (overlap) throw input_error("b and x share memory, but b is needed until the solve ends");
        });
        return limits;
    }

    cg_result solve(detail::vector_ref<const T> b, detail::vector_ref<T> x, const detail::cg_limits& limits) {
        if (system_.rows().total == 0) return {};
        if (analysis_) { // What the operator captured may have new values, or new storage.
            analysis_->update();
            system_.set_operator(multiply_, analysis_->latest());
        }
        return detail::refinement<T>(system_, b, x, limits).solve();
    }

private:
    detail::product<T> multiply_;
    std::shared_ptr<detail::operator_analysis<T>> analysis_;
    detail::scaled_system<T> system_;
    std::atomic<bool> is_busy_ = false;
};

template <detail::real T>
cg_solver<T>::cg_solver(const detail::cg_parts<T>& parts) : implementation_(std::make_unique<implementation>(parts)) {}

template <detail::real T>
cg_solver<T>::cg_solver(const csr_view<T>& matrix, const cg_setup& setup)
    : cg_solver(detail::cg_parts<T>::from_csr(
          matrix, setup, [](const detail::cg_parts<T>& parts) { const implementation unused(parts); })) {}

template <detail::real T>
cg_solver<T>::cg_solver(const linear_operator<T>& matrix, const cg_setup& setup)
    : cg_solver(detail::cg_parts<T>::from_operator(matrix, {setup.device, matrix.rows}, !matrix.diagonal.empty(),
                                                   setup.preconditioner)) {}

template <detail::real T>
cg_solver<T>::cg_solver(cg_solver&&) noexcept = default;
template <detail::real T>
cg_solver<T>& cg_solver<T>::operator=(cg_solver&&) noexcept = default;
template <detail::real T>
cg_solver<T>::~cg_solver() = default;

template <detail::real T>
cg_result cg_solver<T>::solve(std::span<const T> b, std::span<T> x, const cg_options& options) {
    const detail::solve_lock lock = implementation_->lock();
    const std::less<const T*> before;
    const bool overlap = before(b.data(), x.data() + x.size()) && before(x.data(), b.data() + b.size());
    const detail::cg_limits limits = implementation_->check(std::ssize(b), std::ssize(x), overlap, options);
    data_region region(implementation_->target(), copyin(b), detail::while_host_is_idle(copy(x)));
    const cg_result result = implementation_->solve(b, x, limits);
    region.close();
    return result;
}

template <detail::real T>
cg_result cg_solver<T>::solve(const array<T>& b, array<T>& x, const cg_options& options) {
    const detail::solve_lock lock = implementation_->lock();
    const detail::cg_limits limits = implementation_->check(b.size(), x.size(), &b == &x, options);
    return implementation_->solve(b, x, limits);
}

} // namespace orime
