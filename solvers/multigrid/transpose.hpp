// The transpose of a sparse matrix.
#pragma once

#include "solvers/multigrid/block_matrix.hpp"

namespace orime::detail {

struct transposition {
    /// Only the given columns become rows, but the entries of the others keep their places.
    transposition(const csr_pattern& original, index_run columns);

    /// `to` has this pattern, and `from` the original.
    template <std::floating_point Real>
    void copy(const block_view<Real>& from, block_matrix<Real>& to) const;

    shared_pattern pattern;
    array<std::uint32_t> source; ///< The position of each entry in the original.
};

} // namespace orime::detail
