// The public solver: checks its arguments, and puts the operator, the preconditioner and the iteration together.
// Each precision has a file of its own, so that their kernels compile side by side.
#pragma once

#include "solvers/krylov/refinement.hpp"
#include "solvers/krylov/solve_lock.hpp"
#include "solvers/krylov/solver_parts.hpp"

#include <orime/data_region.hpp>

namespace orime {
namespace detail {

template <real T>
cg_limits limits_for(const cg_options& options, std::int64_t rows) {
    cg_limits limits{options.rtol.value_or(iterative_solver<T>::default_rtol), options.atol,
                     options.max_iterations.value_or(default_max_iterations(rows)), options.monitor};
    for (const auto& [name, tolerance] : {std::pair("rtol", limits.rtol), std::pair("atol", limits.atol)})
        if (!std::isfinite(tolerance) || tolerance < 0)
            throw input_error(fmt::format("{} is {}, and must be finite and not negative", name, tolerance));
    if (limits.iterations < 0)
        throw input_error(fmt::format("max_iterations is {}, and must not be negative", limits.iterations));
    return limits;
}

/// Calls set_up(the solver's kind), and gives its result the user's own preconditioner, if there is one.
template <real T, class SetUp>
solver_parts<T> with_inverse(krylov_method method, const cg_setup& setup, const linear_operator<T>* inverse,
                             const SetUp& set_up) {
    if (inverse == nullptr) return set_up(solver_kind{method, setup.preconditioner});
    if (!inverse->apply) throw input_error("the preconditioner has no apply function");
    if (setup.preconditioner == preconditioner::multigrid)
        throw input_error("the solver was given both a preconditioner of your own and preconditioner::multigrid");
    solver_parts<T> parts = set_up(solver_kind{method, preconditioner::none});
    if (inverse->rows != parts.rows.count)
        throw input_error(
            fmt::format("the matrix has {} rows, but the preconditioner has {}", parts.rows.count, inverse->rows));
    parts.own_inverse = inverse->apply;
    return parts;
}

} // namespace detail

template <detail::real T>
class iterative_solver<T>::implementation {
public:
    explicit implementation(const detail::solver_parts<T>& parts) : parts_(parts), system_(parts_) {
        // Where nothing is compiled, the vectors wait for the first solve, by when the user may have freed the matrix.
        // Ranks and the user's operators must see the same calls on every device.
        const bool is_self_contained = parts_.pattern && !parts_.own_inverse;
        if (!is_self_contained || !target().driver().empty()) system_.build_kernels();
    }

    /// Ranks could admit their threads in different orders, so a distributed solver makes none wait.
    [[nodiscard]] detail::solve_lock lock() { return {is_busy_, system_.rows().share == nullptr}; }

    [[nodiscard]] const device& target() const { return system_.rows().device; }

    [[nodiscard]] detail::cg_limits check(std::int64_t b_size, std::int64_t x_size, bool overlap,
                                          const cg_options& options) const {
        if (is_half_updated_) throw input_error("the solver's last update did not finish; call update again");
        const detail::device_rows& rows = system_.rows();
        detail::cg_limits limits{};
        const std::int64_t count = parts_.mover ? parts_.mover->given_rows.size() : rows.count;
        rows.agree([&] {
            if (b_size != count || x_size != count)
                throw input_error(
                    fmt::format("the matrix has {} rows, but b has {} and x has {}", count, b_size, x_size));
            limits = detail::limits_for<T>(options, rows.total);
            if (overlap) throw input_error("b and x share memory, but b is needed until the solve ends");
        });
        return limits;
    }

    cg_result solve(detail::vector_ref<const T> b, detail::vector_ref<T> x, const detail::cg_limits& limits) {
        if (!parts_.mover) return solve_in_place(b, x, limits);
        // The user's vectors may be current only on the device, so loops read and write them.
        const auto copy = [&](detail::vector_ref<const T> from, detail::vector_ref<T> to) {
            detail::device_rows{target(), to.size()}
                .with("copy", from, to)
                .run(detail::unvectorised([](auto i, auto from, auto to) { to[i] = from[i]; }));
        };
        array<T> staged(x.size());
        const auto moved = [&](detail::vector_ref<const T> vector, std::string_view name) {
            copy(vector, staged);
            const std::span<const T> given = staged.read();
            system_.rows().agree([&] {
                const auto wrong =
                    std::ranges::find_if(given, [](T entry) { return !std::isfinite(cast<double>(entry)); });
                if (wrong != given.end())
                    detail::refuse_not_finite_row(name, parts_.mover->given_rows.first + (wrong - given.begin()));
            });
            array<T> own(system_.rows().count);
            parts_.mover->to_solver(given.data(), own.write().data(), sizeof(T));
            return own;
        };
        const array<T> own_b = moved(b, "b");
        array<T> own_x = moved(x, "the first guess");
        const cg_result result = solve_in_place(own_b, own_x, limits);
        parts_.mover->to_user(own_x.read().data(), staged.write().data(), sizeof(T));
        copy(std::as_const(staged), x);
        return result;
    }

    cg_result solve_in_place(detail::vector_ref<const T> b, detail::vector_ref<T> x, const detail::cg_limits& limits) {
        if (system_.rows().total == 0) return {};
        // What an operator captured may have new values, or new storage.
        if (parts_.analysis) {
            parts_.analysis->update();
            parts_.properties = parts_.analysis->latest();
        }
        if (parts_.analysis || parts_.own_inverse) system_.record_anew();
        return detail::refinement<T>(system_, b, x, limits).solve();
    }

    void update(detail::vector_ref<const T> values) {
        const detail::solve_lock held = lock();
        if (parts_.multigrid) system_.drop_graphs();
        const bool was_whole = !is_half_updated_;
        if (!parts_.update(values, [&] { is_half_updated_ = true; }) || !was_whole) system_.record_anew();
        is_half_updated_ = false;
    }

    [[nodiscard]] std::vector<multigrid_level> levels() const {
        return parts_.multigrid ? parts_.multigrid->levels() : std::vector<multigrid_level>();
    }

private:
    detail::solver_parts<T> parts_;
    detail::scaled_system<T> system_;
    std::atomic<bool> is_busy_ = false;
    bool is_half_updated_ = false; ///< Its parts may then belong to different matrices.
};

template <detail::real T>
iterative_solver<T>::iterative_solver(const detail::solver_parts<T>& parts)
    : implementation_(std::make_unique<implementation>(parts)) {}

template <detail::real T>
iterative_solver<T>::iterative_solver(detail::krylov_method method, const csr_view<T>& matrix, const cg_setup& setup,
                                      const linear_operator<T>* inverse)
    : iterative_solver(detail::with_inverse(method, setup, inverse, [&](detail::solver_kind kind) {
          return detail::solver_parts<T>::from_csr(
              matrix, kind, setup, [](const detail::solver_parts<T>& parts) { const implementation unused(parts); });
      })) {}

template <detail::real T>
iterative_solver<T>::iterative_solver(detail::krylov_method method, const linear_operator<T>& matrix,
                                      const cg_setup& setup, const linear_operator<T>* inverse)
    : iterative_solver(detail::with_inverse(method, setup, inverse, [&](detail::solver_kind kind) {
          return detail::solver_parts<T>::from_operator(matrix, {setup.device, matrix.rows}, !matrix.diagonal.empty(),
                                                        kind);
      })) {}

template <detail::real T>
iterative_solver<T>::iterative_solver(iterative_solver&&) noexcept = default;
template <detail::real T>
iterative_solver<T>& iterative_solver<T>::operator=(iterative_solver&&) noexcept = default;
template <detail::real T>
iterative_solver<T>::~iterative_solver() = default;

template <detail::real T>
cg_result iterative_solver<T>::solve(std::span<const T> b, std::span<T> x, const cg_options& options) {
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
cg_result iterative_solver<T>::solve(const array<T>& b, array<T>& x, const cg_options& options) {
    const detail::solve_lock lock = implementation_->lock();
    const detail::cg_limits limits = implementation_->check(b.size(), x.size(), &b == &x, options);
    return implementation_->solve(b, x, limits);
}

template <detail::real T>
void iterative_solver<T>::update(std::span<const T> values) {
    implementation_->update(values);
}

template <detail::real T>
void iterative_solver<T>::update(const array<T>& values) {
    implementation_->update(values);
}

template <detail::real T>
std::vector<multigrid_level> iterative_solver<T>::levels() const {
    return implementation_->levels();
}

} // namespace orime
