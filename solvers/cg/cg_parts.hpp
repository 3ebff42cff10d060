// What a solver is put together from, on one device or on a share of the rows.
#pragma once

#include "solvers/cg/preconditioner.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime::detail {

template <real T>
struct cg_parts {
    device_rows rows;
    product<T> multiply;
    conditioning<T> known;
};

template <real T>
cg_parts<T> parts_of(const csr_view<T>& matrix, const cg_setup& setup) {
    const checked_csr<T> checked(matrix, setup.device); // Its memory then serves the vectors.
    const device_rows rows{setup.device, checked.rows()};
    conditioning<T> known = condition_by_diagonal(checked.diagonal(), rows, setup.preconditioner);
    return {rows, make_product(checked), std::move(known)};
}

/// `has_diagonal` speaks for all processes, since one without rows cannot tell.
template <real T>
cg_parts<T> parts_of(const linear_operator<T>& matrix, const device_rows& rows, bool has_diagonal,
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
    const product<T> multiply = [apply = matrix.apply](const array<T>& x, array<T>& y, scalar<T>& /*x_dot_y*/) {
        apply(x, y);
        return false;
    };
    return {rows, multiply,
            has_diagonal ? condition_by_diagonal(array<T>(matrix.diagonal), rows, kind)
                         : condition_by_probe(multiply, rows)};
}

} // namespace orime::detail
