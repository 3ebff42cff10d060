// A sparse matrix on a device. Every format sums a row in ascending column order, so all give the same bits.
#pragma once

#include "solvers/sparse/checked_csr.hpp"

#include <orime/scalar.hpp>

#include <algorithm>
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
    diagonals,
    strips, ///< Diagonals, a few rows at a time.
    blocks  ///< The upper half in square blocks where suits_blocks allows, and else packets.
};

struct format_choice {
    sparse_format format;
    std::vector<std::int32_t> offsets = {}; ///< Of the diagonals, ascending: column - row.
    int block_size = 0;
};

/// `start` and `column` are those of a checked_csr.
format_choice choose_format(std::span<const std::int64_t> start, std::span<const std::int32_t> column,
                            device_kind kind);

/// For a matrix that has no long rows, and does not lie on diagonals.
format_choice choose_cpu_format(std::span<const std::int64_t> start, std::span<const std::int32_t> column);

/// The largest distance of an entry from the diagonal.
template <real T>
std::int64_t bandwidth_of(const checked_csr<T>& matrix) {
    std::int64_t widest = 0;
    const std::int64_t* start = matrix.start().data();
    const std::int32_t* column = matrix.column().data();
    for (std::int64_t row = 0; row < matrix.rows(); ++row)
        if (start[row] < start[row + 1])
            widest = std::max({widest, row - column[start[row]], column[start[row + 1] - 1] - row});
    return widest;
}

template <real T>
product<T> csr_product(const checked_csr<T>& matrix, const device& target);

/// For this and the next, no row may be longer than slicing::longest_row.
template <real T>
product<T> sliced_product(const checked_csr<T>& matrix, const device& target, bool sort_rows);

template <real T>
product<T> packet_product(const checked_csr<T>& matrix, const device& target);

/// For this and the next, every entry must lie on one of the diagonals, and no column may repeat within a row.
template <real T>
product<T> diagonal_product(const checked_csr<T>& matrix, const device& target, std::span<const std::int32_t> offsets);

template <real T>
product<T> strip_product(const checked_csr<T>& matrix, const device& target, std::span<const std::int32_t> offsets);

/// Whether the matrix is exactly symmetric, with a band no wider than one thread's share of the rows.
template <real T>
bool suits_blocks(const checked_csr<T>& matrix, const device& target);

/// The matrix must be exactly symmetric, and `size`, 2 or 3, must divide its rows. `parts` can run side by side.
template <real T>
product<T> block_product(const checked_csr<T>& matrix, const device& target, int size, int parts);

template <real T>
product<T> make_product(const checked_csr<T>& matrix, const device& target, const format_choice& choice) {
    if (choice.format == sparse_format::csr) return csr_product(matrix, target);
    if constexpr (std::floating_point<T>) {
        if (choice.format == sparse_format::blocks && suits_blocks(matrix, target))
            return block_product(matrix, target, choice.block_size, target.properties().compute_units);
    }
    if (choice.format == sparse_format::packets || choice.format == sparse_format::blocks)
        return packet_product(matrix, target);
    if (choice.format == sparse_format::strips) return strip_product(matrix, target, choice.offsets);
    if (choice.format == sparse_format::diagonals) return diagonal_product(matrix, target, choice.offsets);
    return sliced_product(matrix, target, choice.format == sparse_format::sorted_sliced);
}

} // namespace orime::detail
