// Sets up the ordinary solver on rows that are distributed among ranks.
#include "distributed/distributed_product.hpp"
#include "solvers/krylov/solver_parts.hpp"
#include "solvers/sparse/csr_checks.hpp"

#include <orime/detail/rank_share.hpp>
#include <orime/mpi/solvers.hpp>

namespace orime {
namespace detail {
namespace {

device_rows rows_of(const mpi::partition& rows) {
    if (rows.ranks().size() == 1) return {rows.ranks().device(), rows.size()}; // Its graphs then need no host.
    return {rows.ranks().device(), own_run(rows).size(), rows.size(), std::make_shared<rank_share>(rows)};
}

solver_kind kind_over_ranks(preconditioner kind) {
    if (kind == preconditioner::multigrid)
        throw input_error("multigrid runs on one device, and not over MPI ranks; choose Jacobi");
    return {krylov_method::cg, kind};
}

} // namespace

template <real T>
cg_solver<T> solver_from(const mpi::partition& rows, local_pattern pattern, std::vector<T> values,
                         preconditioner kind) {
    const solver_kind chosen = kind_over_ranks(kind);
    const std::optional<std::vector<T>> fixed =
        require_symmetric<T>(pattern.start, pattern.column, values, owners_of(rows));
    // A call of its own frees the CSR arrays before the vectors are allocated.
    distributed_matrix<T> matrix = distribute_matrix(rows, std::move(pattern), std::move(values));
    return cg_solver<T>(solver_parts<T>::from_product(rows_of(rows), std::move(matrix.multiply), matrix.diagonal,
                                                      fixed ? std::optional(array<T>(*fixed)) : std::nullopt, chosen));
}

} // namespace detail

template <detail::real T>
cg_solver<T> mpi::make_cg_solver(const partition& rows, const csr_view<T>& own_rows, preconditioner kind) {
    detail::local_pattern pattern;
    std::vector<T> values;
    rows.ranks().agree([&] {
        const auto [starts, columns, anywhere] = detail::csr_access::arrays(own_rows);
        const std::span<const T> given = anywhere.on_host();
        pattern = detail::checked_pattern(rows, starts, columns, given.size());
        detail::require_finite(pattern.start, pattern.column, given, rows.first());
        values.assign(given.begin(), given.end());
    });
    return detail::solver_from(rows, std::move(pattern), std::move(values), kind);
}

template <detail::real T>
cg_solver<T> mpi::make_cg_solver(const partition& rows, const linear_operator<T>& own_rows, preconditioner kind) {
    rows.ranks().agree([&] {
        static_cast<void>(rows.ranks().device());
        if (own_rows.rows != detail::own_run(rows).size())
            throw input_error(fmt::format("rank {}: the operator has {} rows, but the partition gives it {}",
                                          rows.ranks().rank(), own_rows.rows, detail::own_run(rows).size()));
    });
    int has_diagonal = own_rows.diagonal.empty() ? 0 : 1;
    MPI_Allreduce(MPI_IN_PLACE, &has_diagonal, 1, MPI_INT, MPI_MAX, rows.ranks().native());
    return cg_solver<T>(detail::solver_parts<T>::from_operator(own_rows, detail::rows_of(rows), has_diagonal != 0,
                                                               detail::kind_over_ranks(kind)));
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define ORIME_INSTANTIATE(T)                                                                                           \
    template cg_solver<T> detail::solver_from(const mpi::partition&, detail::local_pattern, std::vector<T>,            \
                                              preconditioner);                                                         \
    template cg_solver<T> mpi::make_cg_solver(const mpi::partition&, const csr_view<T>&, preconditioner);              \
    template cg_solver<T> mpi::make_cg_solver(const mpi::partition&, const linear_operator<T>&, preconditioner);
// NOLINTEND(bugprone-macro-parentheses)
ORIME_INSTANTIATE(float)
ORIME_INSTANTIATE(double)
ORIME_INSTANTIATE(double_float)
#undef ORIME_INSTANTIATE

} // namespace orime
