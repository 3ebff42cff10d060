#include "solvers/cg/cg_parts.hpp"

#include "solvers/cg/probe.hpp"
#include "solvers/sparse/csr_checks.hpp"
#include "solvers/sparse/require_symmetric.hpp"
#include "solvers/sparse/symmetry.hpp"

#include <orime/detail/rehearsal.hpp>
#include <orime/error.hpp>

#include <fmt/format.h>

#include <mutex>
#include <set>

namespace orime::detail {
namespace {

/// A product may own arrays and state, which its copies then share.
template <real T>
product<T> with_shared_state(product<T> multiply) {
    return [shared = std::make_shared<product<T>>(std::move(multiply))](
               const array<T>& x, array<T>& y, scalar<T>& x_dot_y) { return (*shared)(x, y, x_dot_y); };
}

/// Checking and storing a matrix waits for each kernel's result before it launches the next, so it would compile them
/// one by one. It is first rehearsed on a matrix of one entry, once for each device.
template <real T>
void build_format_kernels(const cg_setup& setup, std::int64_t rows) {
    static constinit std::mutex mutex;
    static auto& done = *new std::set<const device_state*>;
    if (const std::scoped_lock lock(mutex); !done.insert(access::state(setup.device)).second) return;
    const auto set_up = [&] {
        const std::array<std::int64_t, 2> start{0, 1};
        const std::array<std::int32_t, 1> column{0};
        const std::array<T, 1> value{1};
        const checked_csr<T> one(csr_view<T>(start, column, value), setup.device);
        static_cast<void>(is_symmetric(one));
        if (setup.device.kind() == device_kind::gpu) {
            static_cast<void>(make_product(one));
            static_cast<void>(sell_gpu_product(one, 1));
        }
    };
    rehearse(setup.device, set_up, rows);
}

} // namespace

template <real T>
cg_parts<T> cg_parts<T>::from_product(const device_rows& rows, product<T> stored, const array<T>& diagonal,
                                      const std::optional<std::vector<T>>& fixed, preconditioner kind) {
    product<T> multiply = with_shared_state(std::move(stored));
    auto properties =
        std::make_shared<const matrix_properties<T>>(analyse_stored_matrix(diagonal, fixed, multiply, rows, kind));
    return {rows, std::move(multiply), std::move(properties)};
}

template <real T>
cg_parts<T> cg_parts<T>::from_csr(const csr_view<T>& matrix, const cg_setup& setup, void (*finish)(const cg_parts&)) {
    // The host checks a small matrix in about a millisecond, and a GPU would take a quarter of a second to compile
    // that.
    constexpr std::size_t few_nonzeros = std::size_t{1} << 19;
    const auto [starts, columns, values] = csr_access::arrays(matrix);
    const bool checks_on_host = setup.device.kind() == device_kind::gpu && columns.size <= few_nonzeros;
    if (!checks_on_host) build_format_kernels<T>(setup, static_cast<std::int64_t>(starts.size) - 1);
    std::optional<checked_csr<T>> checked(std::in_place, matrix, setup.device, checks_on_host);
    const device_rows rows{setup.device, checked->rows()};
    std::optional<std::vector<T>> fixed;
    if (!is_symmetric(*checked))
        fixed = require_symmetric(checked->start(), checked->column(), checked->value(), {{0, rows.count}});
    const product<T> multiply = with_shared_state(make_product(*checked));
    const array<T> diagonal = std::move(*checked).diagonal();
    checked.reset(); // Its memory then serves the vectors.
    rehearse(setup.device, [&] {
        finish(from_product(rows, multiply, diagonal, std::nullopt, setup.preconditioner));
        // Only a diagonal of very different sizes needs these, but a small solve would then wait long for them.
        if (checks_on_host) static_cast<void>(matrix_probe<T>(rows, multiply).has_penalties(diagonal));
    });
    return from_product(rows, multiply, diagonal, fixed, setup.preconditioner);
}

template <real T>
cg_parts<T> cg_parts<T>::from_operator(const linear_operator<T>& matrix, const device_rows& rows, bool has_diagonal,
                                       preconditioner kind) {
    rows.agree([&] {
        if (matrix.rows < 0) throw input_error(fmt::format("the operator has {} rows", matrix.rows));
        if (!matrix.apply) throw input_error("the operator has no apply function");
        if (has_diagonal && std::ssize(matrix.diagonal) != matrix.rows)
            throw input_error(fmt::format("the operator has {} rows, but its diagonal has {} entries", matrix.rows,
                                          matrix.diagonal.size()));
        if (!has_diagonal && rows.total > 0 && kind == preconditioner::jacobi)
            throw input_error("Jacobi needs the operator's diagonal; give it, or choose preconditioner::none");
    });
    const product<T> multiply =
        with_shared_state<T>([apply = matrix.apply](const array<T>& x, array<T>& y, scalar<T>& /*x_dot_y*/) {
            apply(x, y);
            return false;
        });
    std::optional<array<T>> diagonal;
    if (has_diagonal) diagonal.emplace(matrix.diagonal);
    const auto analysis = std::make_shared<operator_analysis<T>>(rows, multiply, std::move(diagonal), kind);
    return {rows, multiply, analysis->latest(), analysis};
}

template struct cg_parts<float>;
template struct cg_parts<double>;
template struct cg_parts<double_float>;

} // namespace orime::detail
