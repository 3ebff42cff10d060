// The symbolic half of a sparse matrix product. Every function that takes a `style` has kernels for a CPU and for a
// GPU, which run on any device and give the same result.
#pragma once

#include "solvers/multigrid/block_matrix.hpp"

namespace orime::detail {

/// Gives the number of pairs of blocks that a b multiplies.
std::int64_t count_products(const csr_pattern& a, const csr_pattern& b);

struct product_options {
    std::int64_t longest_row = INT32_MAX; ///< A longer row is left empty.
    bool is_factor_only = false;          ///< It will only be a right factor, whose columns a CPU takes in any order.
};

struct product_pattern {
    shared_pattern pattern;
    bool has_lost_rows;
};

product_pattern multiply_patterns(const csr_pattern& a, const csr_pattern& b, device_kind style,
                                  const product_options& options = {});

} // namespace orime::detail
