// A sparse matrix on a device. Every format sums a row in the same order, so all give the same bits.
#pragma once

#include "solvers/sparse/checked_csr.hpp"

#include <orime/scalar.hpp>

#include <functional>

namespace orime::detail {

/// Launches y = A x, and gives x . y.
template <real T>
using product = std::function<scalar<T>(const array<T>& x, array<T>& y)>;

enum class sparse_format { csr, sliced, diagonals, packets };

struct format_choice {
    sparse_format format;
    std::vector<std::int32_t> offsets = {}; ///< Of the diagonals, ascending: column - row.
    int width = 0;                          ///< The entries in a packet of `sliced`.
};

format_choice choose_format(const sparse_pattern& matrix, device_kind kind);

/// It takes another format if the chosen one turns out not to suit.
template <real T>
product<T> make_product(const checked_csr<T>& matrix, const format_choice& choice);

/// It takes long rows as empty. Null if it would be mostly padding.
template <real T>
product<T> sliced_product(const checked_csr<T>& matrix, int packet_entries);

template <real T>
product<T> packet_product(const checked_csr<T>& matrix, const device& target);

/// Every entry must lie on one of the diagonals, and no column may repeat within a row.
template <real T>
product<T> diagonal_product(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets);

} // namespace orime::detail
