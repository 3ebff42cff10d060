// The block CSR (BSR) pattern of the square blocks on and above the diagonal. A node is a row or column of blocks.
#pragma once

#include "solvers/sparse/csr_pattern.hpp"

namespace orime::detail {

struct bsr_layout {
    /// `size` must divide the rows.
    bsr_layout(const csr_pattern& pattern, int size);

    /// Where each node's blocks start, followed by the total. A node's first block is on the diagonal, even if empty.
    array<std::int64_t> first_block;
    array<std::int32_t> first_column; ///< The column of the matrix at which each block starts.
};

/// Whether entries fill four fifths of the blocks that they lie in, judged by a sample of the rows.
bool fills_blocks(const csr_pattern& pattern, int size);

} // namespace orime::detail
