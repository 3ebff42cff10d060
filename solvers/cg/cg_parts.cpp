#include "solvers/cg/cg_parts.hpp"

#include "solvers/sparse/require_symmetric.hpp"
#include "solvers/sparse/symmetry.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime::detail {
namespace {

/// A product may own arrays and state, which its copies then share.
template <real T>
product<T> with_shared_state(product<T> multiply) {
    return [shared = std::make_shared<product<T>>(std::move(multiply))](
               const array<T>& x, array<T>& y, scalar<T>& x_dot_y) { return (*shared)(x, y, x_dot_y); };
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
cg_parts<T> cg_parts<T>::from_csr(const csr_view<T>& matrix, const cg_setup& setup) {
    std::optional<checked_csr<T>> checked(std::in_place, matrix, setup.device);
    const device_rows rows{setup.device, checked->rows()};
    std::optional<std::vector<T>> fixed;
    if (!is_symmetric(*checked))
        fixed = require_symmetric(checked->start(), checked->column(), checked->value(), {{0, rows.count}});
    product<T> multiply = make_product(*checked);
    const array<T> diagonal = std::move(*checked).diagonal();
    checked.reset(); // Its memory then serves the vectors.
    return from_product(rows, std::move(multiply), diagonal, fixed, setup.preconditioner);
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
