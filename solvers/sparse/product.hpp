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
    sliced,        ///< Sliced ELLPACK.
    sorted_sliced, ///< The same, with nearby rows sorted by length.
    packets,       ///< Sorted slices, each summed by one iteration.
    diagonals
};

struct format_choice {
    sparse_format format;
    std::vector<std::int32_t> offsets = {}; ///< Of the diagonals, ascending: column - row.
};

/// `start` and `column` are those of a checked_csr.
format_choice choose_format(std::span<const std::int64_t> start, std::span<const std::int32_t> column,
                            device_kind kind);

template <real T>
product<T> csr_product(const checked_csr<T>& matrix, const device& target);

/// For this and the next, no row may be longer than slicing::longest_row.
template <real T>
product<T> sliced_product(const checked_csr<T>& matrix, const device& target, bool sort_rows);

template <real T>
product<T> packet_product(const checked_csr<T>& matrix, const device& target);

/// Every entry must lie on one of the diagonals, and no column may repeat within a row.
template <real T>
product<T> diagonal_product(const checked_csr<T>& matrix, const device& target, std::span<const std::int32_t> offsets);

template <real T>
product<T> make_product(const checked_csr<T>& matrix, const device& target, const format_choice& choice) {
    if (choice.format == sparse_format::csr) return csr_product(matrix, target);
    if (choice.format == sparse_format::packets) return packet_product(matrix, target);
    if (choice.format == sparse_format::diagonals) return diagonal_product(matrix, target, choice.offsets);
    return sliced_product(matrix, target, choice.format == sparse_format::sorted_sliced);
}

} // namespace orime::detail
