#include "distributed/own_rows.hpp"

#include "solvers/sparse/csr_checks.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {

own_pattern checked_pattern(const mpi::partition& rows, const index_span& starts, const index_span& columns,
                            std::size_t values) try {
    check_row_count(static_cast<std::size_t>(rows.size()));
    own_pattern pattern;
    with_indices(starts, [&](auto given) { pattern.start.assign(given.begin(), given.end()); });
    check_starts(pattern.start, columns.size, values);
    if (pattern.rows() != own_run(rows).size())
        throw input_error(fmt::format("row_start describes {} rows, but the partition gives it {}", pattern.rows(),
                                      own_run(rows).size()));
    with_indices(columns, [&](auto given) {
        check_columns(given, rows.size());
        pattern.column.assign(given.begin(), given.end());
    });
    return pattern;
} catch (const input_error& mistake) {
    throw input_error(fmt::format("rank {}: {}", rows.ranks().rank(), mistake.what()));
}

boundary::boundary(const own_pattern& pattern, index_run own) {
    for (std::int64_t row = 0; row < pattern.rows(); ++row) {
        const std::size_t earlier = ghosts.size();
        for (const std::int32_t column : pattern.columns_in(row))
            if (!own.contains(column)) ghosts.push_back(column);
        if (ghosts.size() > earlier) rows.push_back(row);
    }
    std::ranges::sort(ghosts);
    ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());
    ghosts.shrink_to_fit();
}

} // namespace orime::detail
