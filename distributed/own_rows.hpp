// One rank's rows of a sparse matrix, with the columns of the whole.
#pragma once

#include "solvers/sparse/require_symmetric.hpp"

#include <orime/csr.hpp>
#include <orime/mpi/partition.hpp>

namespace orime::detail {

struct own_pattern {
    std::vector<std::int64_t> start;
    std::vector<std::int32_t> column;

    [[nodiscard]] std::int64_t rows() const { return std::ssize(start) - 1; }
    [[nodiscard]] std::span<const std::int32_t> columns_in(std::int64_t row) const {
        const std::int64_t* bounds = start.data() + row;
        return {column.data() + bounds[0], column.data() + bounds[1]};
    }
};

/// A copy of the user's arrays. Throws input_error, on this rank alone, unless they suit the partition.
[[nodiscard]] own_pattern checked_pattern(const mpi::partition& rows, const index_span& starts,
                                          const index_span& columns, std::size_t values);

/// The ranks of the partition, for questions about each other's rows.
[[nodiscard]] row_owners owners_of(const mpi::partition& rows);

/// Where the rows reach beyond the rank's own columns.
struct boundary {
    boundary(const own_pattern& pattern, index_run own);

    std::vector<std::int64_t> rows;   ///< Counted from the rank's first.
    std::vector<std::int64_t> ghosts; ///< The other ranks' columns, ascending.
};

} // namespace orime::detail
