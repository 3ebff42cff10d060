// The square blocks on and above the diagonal that hold a matrix's entries, in CSR. A node is a row or column of
// blocks.
#pragma once

#include <orime/array.hpp>

namespace orime::detail {

struct block_layout {
    /// The spans are those of a checked_csr, whose rows `size` must divide.
    block_layout(std::span<const std::int64_t> start, std::span<const std::int32_t> column, int size,
                 const device& target);

    array<std::int64_t> first_block; ///< For each node, and one more. A node's first is on the diagonal, even if empty.
    array<std::int32_t> first_column; ///< Of the matrix, for each block.
};

} // namespace orime::detail
