// Chooses the format that suits a matrix and its device, and stores the matrix in it.
#pragma once

#include "solvers/sparse/product.hpp"

namespace orime::detail {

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

format_choice choose_format(const sparse_pattern& pattern, device_kind kind);

/// Guesses a GPU's format from two rows of indices that are in the host's memory, and have not been checked.
format_choice guess_gpu_format(const index_span& starts, const index_span& columns);

/// Falls back to another format if the chosen one turns out not to suit.
template <real T>
stored_pointer<T> store(const checked_csr<T>& matrix, const format_choice& choice);

template <real T>
stored_pointer<T> store(const checked_csr<T>& matrix) {
    return store(matrix, choose_format(*matrix.pattern(), matrix.pattern()->target.kind()));
}

template <real T>
product<T> product_of(stored_pointer<T> matrix) {
    return std::bind_front(&stored_matrix<T>::multiply, std::move(matrix));
}

} // namespace orime::detail
