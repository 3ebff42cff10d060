#include "distributed/local_rows.hpp"

#include "solvers/sparse/csr_checks.hpp"

#include <orime/detail/messages.hpp>
#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {

local_pattern checked_pattern(const mpi::partition& rows, const index_span& starts, const index_span& columns,
                              std::size_t values) try {
    check_row_count(static_cast<std::size_t>(rows.size()));
    local_pattern pattern;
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
} catch (const input_error& failure) {
    throw input_error(fmt::format("rank {}: {}", rows.ranks().rank(), failure.what()));
}

row_owners owners_of(const mpi::partition& rows) {
    const auto ask = [rows](std::span<const matrix_position> places, const entry_source& answer) {
        std::vector<std::vector<matrix_position>> requests(rows.cuts().size() - 1);
        for (const matrix_position place : places) requests[owner_of(rows.cuts(), place.row)].push_back(place);
        std::vector<std::vector<double>> replies;
        for (const std::vector<matrix_position>& asked : trade(rows.ranks(), requests))
            std::ranges::transform(asked, replies.emplace_back(asked.size()).begin(), answer);
        std::vector<double> answers;
        for (const std::vector<double>& reply : trade(rows.ranks(), replies))
            answers.insert(answers.end(), reply.begin(), reply.end());
        return answers;
    };
    const auto sum = [ranks = rows.ranks()](std::int64_t term) {
        MPI_Allreduce(MPI_IN_PLACE, &term, 1, MPI_INT64_T, MPI_SUM, ranks.native());
        return term;
    };
    return {own_run(rows), ask, sum,
            [ranks = rows.ranks()](const std::function<void()>& check) { ranks.agree(check); }};
}

boundary::boundary(const local_pattern& pattern, index_run own) {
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
