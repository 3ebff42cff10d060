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

enum class sparse_format {
    csr,
    sell_gpu,     ///< Sliced ELLPACK, with one thread for each row.
    sell_cpu,     ///< SELL-C-sigma: sliced ELLPACK with sorted rows, and one iteration for each chunk of them.
    dia_gpu,      ///< Diagonals (DIA), with one thread for each row.
    dia_cpu,      ///< Diagonals, with one iteration for each strip of rows.
    symmetric_bsr ///< The upper triangle in block CSR, like PETSc's SBAIJ.
};

struct format_choice {
    sparse_format format;
    std::vector<std::int32_t> offsets = {}; ///< For DIA: column - row of each diagonal, ascending.
    int width = 0;                          ///< The entries in a packet of sell_gpu, or the block size.
};

format_choice choose_format(const sparse_pattern& matrix, device_kind kind);

/// The matrix must have no long rows, and not suit DIA.
format_choice choose_cpu_format(std::span<const std::int64_t> start, std::span<const std::int32_t> column);

/// Falls back to another format if the chosen one turns out not to suit.
template <real T>
product<T> make_product(const checked_csr<T>& matrix, const format_choice& choice);

/// Uses the format that suits the matrix and its device.
template <real T>
product<T> make_product(const checked_csr<T>& matrix) {
    return make_product(matrix, choose_format(matrix, matrix.target().kind()));
}

/// Treats long rows as empty. Gives null if the storage would be mostly padding.
template <real T>
product<T> sell_gpu_product(const checked_csr<T>& matrix, int packet_entries);

template <real T>
product<T> sell_cpu_product(const checked_csr<T>& matrix);

/// For this and the next, every entry must lie on one of the diagonals, and no column may repeat within a row.
template <real T>
product<T> dia_gpu_product(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets);

template <real T>
product<T> dia_cpu_product(const checked_csr<T>& matrix, std::span<const std::int32_t> offsets);

/// Whether the matrix is exactly symmetric, with a band no wider than one thread's share of the rows.
template <real T>
bool suits_bsr(const checked_csr<T>& matrix);

/// The matrix must be exactly symmetric, and `size`, 2 or 3, must divide its rows. `parts` can run side by side.
template <real T>
product<T> bsr_product(const checked_csr<T>& matrix, int size, int parts);

} // namespace orime::detail
