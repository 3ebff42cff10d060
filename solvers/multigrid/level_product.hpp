// The one operation of which a V-cycle is made.
#pragma once

#include "solvers/multigrid/block_matrix.hpp"

namespace orime::detail {

/// out = base + factor term + gain (matrix x). A vector that is null counts as zero.
struct level_product {
    const array<float>* base = nullptr;
    float factor = 0;
    const array<float>* term = nullptr;
    float gain = 1;

    /// A row's sum takes its blocks in order, and each block's sum is formed first. `out` is none of the others.
    void launch(const block_matrix<float>& matrix, const array<float>& x, array<float>& out, device_kind style) const;
};

} // namespace orime::detail
