// The transpose of a sparse matrix.
#pragma once

#include "solvers/multigrid/block_matrix.hpp"

namespace orime::detail {

struct transposition {
    explicit transposition(const csr_pattern& original);

    /// `to` has this pattern, and `from` the original.
    template <std::floating_point Real>
    void copy(const block_matrix<Real>& from, block_matrix<Real>& to) const;

    shared_pattern pattern;
    array<std::uint32_t> source; ///< The position of each entry in the original.
};

} // namespace orime::detail
