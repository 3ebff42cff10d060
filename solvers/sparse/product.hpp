// A sparse matrix on a device. Every format sums a row in the same order, so all give the same bits.
#pragma once

#include "solvers/sparse/checked_csr.hpp"

#include <orime/scalar.hpp>

#include <functional>

namespace orime::detail {

/// Launches y = A x. If that loop can also sum x . y, it does, and says so.
template <real T>
using product = std::function<bool(const array<T>& x, array<T>& y, scalar<T>& x_dot_y)>;

enum class sparse_format {
    csr,
    sliced,    ///< Sliced ELLPACK, one row to a lane.
    diagonals, ///< One row to a lane.
    packets,   ///< Sorted slices, each summed by one iteration.
    strips,    ///< Diagonals, a few rows at a time.
    blocks     ///< The upper half, in square blocks.
};

struct format_choice {
    sparse_format format;
    std::vector<std::int32_t> offsets = {}; ///< Of the diagonals, ascending: column - row.
    int width = 0;                          ///< The entries in a packet of `sliced`, or in a row of a block.
};

format_choice choose_format(const sparse_pattern& matrix, device_kind kind);

/// For a matrix that has no long rows, and does not lie on diagonals.
format_choice choose_cpu_format(std::span<const std::int64_t> start, std::span<const std::int32_t> column);

/// It takes another format if the chosen one turns out not to suit.
template <real T>
product<T> make_product(const checked_csr<T>& matrix, const format_choice& choice);

/// In the format that suits its device.
template <real T>
product<T> make_product(const checked_csr<T>& matrix) {
    return make_product(matrix, choose_format(matrix, matrix.target().kind()));
}

/// It takes long rows as empty. Null if it would be mostly padding.
template <real T>
product<T> sliced_product(const checked_csr<T>& matrix, int packet_entries);

template <real T>
product<T> packet_product(const checked_csr<T>& matrix);

/// For this and the next, every entry must lie on one of the diagonals, and no column may repeat within a row.
template <real T>
product<T> diagonal_product(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets);

template <real T>
product<T> strip_product(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets);

/// Whether the matrix is exactly symmetric, with a band no wider than one thread's share of the rows.
template <real T>
bool suits_blocks(const checked_csr<T>& matrix);

/// The matrix must be exactly symmetric, and `size`, 2 or 3, must divide its rows. `parts` can run side by side.
template <real T>
product<T> block_product(const checked_csr<T>& matrix, int size, int parts);

} // namespace orime::detail
