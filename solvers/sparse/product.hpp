// Sparse matrix-vector products (SpMV) on a device. Every format sums a row in the same order, so all give the same
// bits.
#pragma once

#include "solvers/sparse/checked_csr.hpp"

#include <orime/scalar.hpp>

#include <functional>

namespace orime::detail {

/// Launches y = A x. If that loop can also sum x . y, it does, and returns true.
template <real T>
using product = std::function<bool(const array<T>& x, array<T>& y, scalar<T>& x_dot_y)>;

/// A matrix in one of the formats. Its constructor lays out a pattern, and fill() gives it values.
template <real T>
class stored_matrix {
public:
    stored_matrix() = default;
    stored_matrix(const stored_matrix&) = delete;
    stored_matrix& operator=(const stored_matrix&) = delete;
    virtual ~stored_matrix() = default;

    /// If the format is halved, the matrix must be exactly symmetric.
    virtual void fill(const checked_csr<T>& matrix) = 0;
    [[nodiscard]] virtual bool is_halved() const { return false; }

    /// It is a product.
    virtual bool multiply(const array<T>& x, array<T>& y, scalar<T>& x_dot_y) = 0;

    /// Launches the product in some rows only. If it `continues`, their sums start from y. Most formats have none.
    using partial_product = std::function<void(index_run rows, bool continues, const array<T>& x, array<T>& y)>;
    [[nodiscard]] virtual partial_product in_parts() { return {}; }
};

template <real T>
using stored_pointer = std::shared_ptr<stored_matrix<T>>;

auto sum_entries(auto first, auto last, auto column, auto value, auto x) {
    auto sum = local(first, value_t<decltype(x)>{0});
    for (auto k : range(first, last)) sum += value[k] * x[column[k]];
    return sum;
}

/// Treats long rows as empty.
template <real T>
stored_pointer<T> lay_out_csr(std::shared_ptr<const sparse_pattern> pattern);

/// Completes a format that treats long rows as empty.
template <real T>
stored_pointer<T> add_long_rows(stored_pointer<T> short_rows, const sparse_pattern& pattern);

/// Treats long rows as empty. Gives null if the storage would be mostly padding.
template <real T>
stored_pointer<T> lay_out_sell_gpu(const sparse_pattern& pattern, int packet_entries);

template <real T>
stored_pointer<T> lay_out_sell_cpu(const sparse_pattern& pattern);

/// For this and the next, every entry must lie on one of the diagonals.
template <real T>
stored_pointer<T> lay_out_dia_gpu(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets);

template <real T>
stored_pointer<T> lay_out_dia_cpu(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets);

/// It is halved. `size`, 2 or 3, must divide the rows. `parts` can run side by side.
template <real T>
stored_pointer<T> lay_out_bsr(const sparse_pattern& pattern, int size, int parts);

} // namespace orime::detail
