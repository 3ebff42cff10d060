// The matrix is checked in the user's numbering, so that a message names the user's row. Then its rows move, if they
// have new numbers or if a multigrid needs other cuts.
#include "distributed/set_up.hpp"

#include "distributed/distributed_product.hpp"
#include "distributed/mpi_link.hpp"
#include "distributed/rank_share.hpp"
#include "distributed/renumbering.hpp"
#include "solvers/multigrid/near_null.hpp"
#include "solvers/sparse/near_symmetry.hpp"

#include <orime/data_region.hpp>

#include <fmt/format.h>

#include <numeric>

namespace orime::detail {
namespace {

template <real T>
struct own_system {
    mpi::partition rows;
    local_pattern pattern;
    std::vector<T> values;
    std::optional<std::vector<T>> fixed;
    near_null_vectors near_null;
};

/// Returns whether any rank has been given numbers.
bool check_numbering(const mpi::partition& rows, std::span<const std::int64_t> numbers, const rank_link& link) {
    std::int64_t given = std::ssize(numbers);
    link.combine({&given, 1}, combination::sum);
    rows.ranks().agree([&] {
        if (given > 0 && std::ssize(numbers) != own_run(rows).size())
            throw input_error(fmt::format("rank {} has {} rows, but its numbering has {}", link.rank,
                                          own_run(rows).size(), numbers.size()));
        for (const std::int64_t number : numbers)
            if (number < 0 || number >= rows.size())
                throw input_error(
                    fmt::format("the numbering has {}, but the rows' numbers are 0 to {}", number, rows.size() - 1));
    });
    return given > 0;
}

/// Even shares follow a partitioner's parts best, so they stay unless the entries are much less even.
mpi::partition partition_of_renumbered(const mpi::partition& given, std::span<const std::int64_t> numbers,
                                       std::span<const std::int64_t> start, const rank_link& link) {
    const mpi::partition even(given.ranks(), given.size());
    const std::vector<std::int64_t> moved = renumbering(given, numbers, even).moved_starts(start);
    std::int64_t most = moved.back(), all = most;
    link.combine({&most, 1}, combination::max);
    link.combine({&all, 1}, combination::sum);
    return 10 * most <= 11 * (all / given.ranks().size()) ? even : even.balanced(moved);
}

mpi::partition partition_for_multigrid(const mpi::partition& rows, int size) {
    node_cuts cuts = rows.cuts();
    for (std::int64_t& cut : cuts) cut /= size;
    cuts = cuts_for_level(cuts, size);
    for (std::int64_t& cut : cuts) cut *= size;
    return rows.with_cuts(std::move(cuts));
}

template <real T>
void refuse_bad_diagonal(const own_system<T>& own, solver_kind kind) {
    std::vector<T> diagonal(to_bits(own.pattern.rows()), T{0});
    for (std::int64_t row = 0; row < own.pattern.rows(); ++row)
        for (const std::int32_t& column : own.pattern.columns_in(row))
            if (column == own.rows.first() + row)
                diagonal[to_bits(row)] += own.values[to_bits(&column - own.pattern.column.data())];
    if (kind.needs_diagonal()) check_diagonal<T>(array(diagonal), std::nullopt, rows_of(own.rows), kind);
}

template <real T>
std::shared_ptr<const row_mover> move_system(own_system<T>& own, std::span<const std::int64_t> numbers,
                                             const mpi::partition& to) {
    const auto mover = std::make_shared<const renumbering>(own.rows, numbers, to);
    renumber_columns(own.rows, numbers, own.pattern);
    std::vector<std::int64_t> start = mover->moved_starts(own.pattern.start);
    own.pattern.column = mover->moved(std::move(own.pattern.column), own.pattern.start, start);
    own.values = mover->moved(std::move(own.values), own.pattern.start, start);
    own.pattern.start = std::move(start);
    if (own.fixed) own.fixed = mover->moved(*own.fixed);
    for (std::vector<double>& vector : own.near_null) vector = mover->moved(vector);
    own.rows = to;
    return mover;
}

node_window window_of_nodes(const mpi::partition& rows, const local_pattern& pattern, int size) {
    std::vector<std::int64_t> ghosts = boundary(pattern, own_run(rows)).ghosts;
    node_cuts cuts = rows.cuts();
    for (std::vector<std::int64_t>* numbers : {&ghosts, &cuts})
        for (std::int64_t& number : *numbers) number /= size;
    ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());
    return {rows.ranks().device(), rows.ranks().size() > 1 ? link_to(rows.ranks()) : nullptr, std::move(cuts),
            std::move(ghosts)};
}

local_pattern square_in_window(const local_pattern& own, const node_window& nodes, int size) {
    local_pattern square{std::vector<std::int64_t>(to_bits(nodes.below() * size)), own.column};
    square.start.insert(square.start.end(), own.start.begin(), own.start.end());
    square.start.resize(to_bits(nodes.size() * size) + 1, own.start.back());
    for (std::int32_t& column : square.column)
        column = static_cast<std::int32_t>(size == 1 ? nodes.place_of(column)
                                                     : nodes.place_of(column / size) * size + column % size);
    return square;
}

/// For BiCGStab, it also finds the fixed rows, which a multigrid leaves out.
template <real T>
std::shared_ptr<multigrid<T>> set_up_levels(own_system<T>& own, int size, solver_kind kind) {
    const device target = own.rows.ranks().device();
    node_window nodes = window_of_nodes(own.rows, own.pattern, size);
    const data_region region(target, copyin(std::as_const(own.values)));
    std::optional<checked_csr<T>> matrix;
    own.rows.ranks().agree([&] {
        const local_pattern square = square_in_window(own.pattern, nodes, size);
        matrix.emplace(csr_view(square.start, square.column, own.values), target);
    });
    if (!kind.is_cg()) {
        const std::optional<array<T>> found = find_fixed_rows(*matrix);
        if (nodes.any(found.has_value())) own.fixed.emplace(to_bits(own.pattern.rows()), T{0});
        if (found) std::copy_n(found->read().begin() + nodes.below() * size, own.fixed->size(), own.fixed->begin());
    }
    return std::make_shared<multigrid<T>>(*matrix, own.fixed ? std::optional(array<T>(*own.fixed)) : std::nullopt,
                                          own.near_null, multigrid_settings{target.kind(), kind.is_cg()},
                                          std::move(nodes), size);
}

} // namespace

device_rows rows_of(const mpi::partition& rows) {
    if (rows.ranks().size() == 1) return {rows.ranks().device(), rows.size()};
    return {rows.ranks().device(), own_run(rows).size(), rows.size(),
            std::make_shared<rank_share>(rows.ranks(), own_run(rows), rows.size())};
}

template <real T>
parts_over_ranks<T> set_up_over_ranks(const mpi::partition& rows, local_pattern pattern, std::vector<T> values,
                                      krylov_method method, const mpi::solver_setup& setup) {
    const solver_kind kind{method, setup.preconditioner};
    const bool has_levels = kind.preconditioner == preconditioner::multigrid;
    const std::shared_ptr<const rank_link> link = link_to(rows.ranks());
    require_same_count(rows.ranks(), static_cast<int>(kind.preconditioner), "the number of the preconditioner");
    rows.ranks().agree([&] { static_cast<void>(rows.ranks().device()); });
    own_system<T> own{
        rows, std::move(pattern), std::move(values), {}, has_levels ? setup.near_null : near_null_vectors()};
    require_same_count(rows.ranks(), std::ssize(own.near_null), "the number of near-null vectors");
    rows.ranks().agree([&] { check_near_null(own.near_null, own_run(rows)); });
    const bool is_renumbered = check_numbering(rows, setup.numbering, *link);
    if (kind.is_cg())
        own.fixed = require_symmetric<T>(own.pattern.start, own.pattern.column, own.values, owners_of(rows));

    std::shared_ptr<const row_mover> mover;
    std::shared_ptr<multigrid<T>> levels;
    if (is_renumbered || has_levels) {
        refuse_bad_diagonal(own, kind);
        std::vector<std::int64_t> numbers = setup.numbering;
        if (!is_renumbered) {
            numbers.resize(to_bits(own_run(rows).size()));
            std::iota(numbers.begin(), numbers.end(), rows.first());
        }
        const int size = unknowns_per_node(own.near_null, rows.size(), numbers, link.get());
        mpi::partition to = is_renumbered ? partition_of_renumbered(rows, numbers, own.pattern.start, *link) : rows;
        if (has_levels) to = partition_for_multigrid(to, size);
        if (is_renumbered || to.cuts() != rows.cuts()) mover = move_system(own, numbers, to);
        if (has_levels) levels = set_up_levels(own, size, kind);
    }

    // A call of its own frees the CSR arrays before the vectors are allocated.
    distributed_matrix<T> matrix = distribute_matrix(own.rows, std::move(own.pattern), std::move(own.values));
    solver_parts<T> parts =
        solver_parts<T>::from_product(rows_of(own.rows), std::move(matrix.multiply), matrix.diagonal,
                                      own.fixed ? std::optional(array<T>(*own.fixed)) : std::nullopt, kind);
    parts.multigrid = std::move(levels);
    parts.mover = std::move(mover);
    return {std::move(parts), matrix.ghosts};
}

template parts_over_ranks<float> set_up_over_ranks(const mpi::partition&, local_pattern, std::vector<float>,
                                                   krylov_method, const mpi::solver_setup&);
template parts_over_ranks<double> set_up_over_ranks(const mpi::partition&, local_pattern, std::vector<double>,
                                                    krylov_method, const mpi::solver_setup&);
template parts_over_ranks<double_float> set_up_over_ranks(const mpi::partition&, local_pattern,
                                                          std::vector<double_float>, krylov_method,
                                                          const mpi::solver_setup&);

} // namespace orime::detail
