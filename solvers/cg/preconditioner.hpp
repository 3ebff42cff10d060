// What CG learns about A before it iterates: its scale, its sign, and the weights of the preconditioner.
#pragma once

#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

#include <orime/cg.hpp>

#include <optional>

namespace orime::detail {

enum class definiteness { positive, negative, neither };

template <real T>
struct conditioning {
    int root_exponent = 0; ///< See iteration.hpp.
    /// The most that A can be, to judge by its diagonal.
    definiteness sign = definiteness::positive;
    array<T> weights = {}; ///< root / |diagonal|. Without Jacobi they still weigh the residual.
    double largest_weight = 1;
    double spread = 1; ///< The largest magnitude on the diagonal over the smallest.
    bool has_penalties = false;
    bool asks_for_jacobi = false;
    /// Where the columns of fixed rows keep A from being symmetric: the diagonal of those rows, and zero for the
    /// others.
    std::optional<array<T>> fixed = {};

    [[nodiscard]] bool has_huge_rows() const { return has_penalties || spread > 1e12; }
    /// Plain CG loses the small rows in the rounding of huge ones.
    [[nodiscard]] bool starts_with_jacobi() const { return asks_for_jacobi || has_huge_rows(); }
};

/// The sign of the rows that are not fixed. Throws input_error for a diagonal that is not finite or, with Jacobi, that
/// has a zero.
template <real T>
definiteness check_diagonal(const array<T>& diagonal, const std::optional<array<T>>& fixed, const device_rows& rows,
                            preconditioner kind);

/// The scale and the weights. `diagonal` is finite, and may be an estimate.
template <real T>
conditioning<T> weigh_rows(const array<T>& diagonal, const device_rows& rows, preconditioner kind);

/// All of it, for a matrix that is stored. `fixed` is what require_symmetric gave.
template <real T>
conditioning<T> condition_stored(const array<T>& diagonal, const std::optional<std::vector<T>>& fixed,
                                 const product<T>& multiply, const device_rows& rows, preconditioner kind);

} // namespace orime::detail
