// A sparse matrix on a device. Every format sums a row in ascending column order, so all give the same bits.
#pragma once

#include "solvers/sparse/checked_csr.hpp"

#include <orime/scalar.hpp>

#include <functional>

namespace orime::detail {

/// Launches y = A x, and gives x . y.
template <real T>
using product = std::function<scalar<T>(const array<T>& x, array<T>& y)>;

enum class sparse_format {
    csr,
    sliced,       ///< Sliced ELLPACK.
    sorted_sliced ///< The same, with nearby rows sorted by length.
};

/// `start` is that of the matrix in CSR.
sparse_format choose_format(std::span<const std::int64_t> start, device_kind kind);

template <real T>
product<T> csr_product(const checked_csr<T>& matrix, const device& target);

/// No row may be longer than slicing::longest_row.
template <real T>
product<T> sliced_product(const checked_csr<T>& matrix, const device& target, bool sort_rows);

template <real T>
product<T> make_product(const checked_csr<T>& matrix, const device& target, sparse_format format) {
    if (format == sparse_format::csr) return csr_product(matrix, target);
    return sliced_product(matrix, target, format == sparse_format::sorted_sliced);
}

} // namespace orime::detail
