// One rank's rows of a sparse matrix, with global column indices.
#pragma once

#include "solvers/sparse/require_symmetric.hpp"

#include <orime/csr.hpp>
#include <orime/mpi/partition.hpp>

namespace orime::detail {

struct local_pattern {
    std::vector<std::int64_t> start;
    std::vector<std::int32_t> column;

    [[nodiscard]] std::int64_t rows() const { return std::ssize(start) - 1; }
    [[nodiscard]] std::span<const std::int32_t> columns_in(std::int64_t row) const {
        const std::int64_t* bounds = start.data() + row;
        return {column.data() + bounds[0], column.data() + bounds[1]};
    }
};

/// Copies the user's arrays. Throws input_error, on this rank alone, unless they suit the partition.
[[nodiscard]] local_pattern checked_pattern(const mpi::partition& rows, const index_span& starts,
                                            const index_span& columns, std::size_t values);

/// Lets the ranks of the partition look up entries in each other's rows.
[[nodiscard]] row_owners owners_of(const mpi::partition& rows);

/// The rows that have off-process columns.
struct boundary {
    boundary(const local_pattern& pattern, index_run own);

    std::vector<std::int64_t> rows;   ///< They count from the rank's first.
    std::vector<std::int64_t> ghosts; ///< The other ranks' columns, ascending.
};

} // namespace orime::detail
