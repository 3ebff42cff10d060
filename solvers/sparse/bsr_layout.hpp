// The block CSR (BSR) pattern of the square blocks on and above the diagonal. A node is a row or column of blocks.
#pragma once

#include <orime/array.hpp>

namespace orime::detail {

struct bsr_layout {
    /// The spans are those of a checked_csr, whose rows `size` must divide.
    bsr_layout(std::span<const std::int64_t> start, std::span<const std::int32_t> column, int size,
               const device& target);

    /// Where each node's blocks start, followed by the total. A node's first block is on the diagonal, even if empty.
    array<std::int64_t> first_block;
    array<std::int32_t> first_column; ///< The column of the matrix at which each block starts.
};

} // namespace orime::detail
