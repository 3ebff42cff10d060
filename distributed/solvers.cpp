// Checks what the user gives for a solver over ranks.
#include "distributed/set_up.hpp"
#include "solvers/sparse/csr_checks.hpp"

namespace orime::detail {
namespace {

template <class Solver, real T>
constexpr krylov_method method_of = std::same_as<Solver, cg_solver<T>> ? krylov_method::cg : krylov_method::bicgstab;

} // namespace

template <class Solver, real T>
Solver solver_over_ranks(const mpi::partition& rows, const csr_view<T>& own_rows, const mpi::solver_setup& setup) {
    local_pattern pattern;
    std::vector<T> values;
    rows.ranks().agree([&] {
        const auto [starts, columns, anywhere] = csr_access::arrays(own_rows);
        const std::span<const T> given = anywhere.on_host();
        pattern = checked_pattern(rows, starts, columns, given.size());
        require_finite(pattern.start, pattern.column, given, rows.first());
        values.assign(given.begin(), given.end());
    });
    return Solver(set_up_over_ranks(rows, std::move(pattern), std::move(values), method_of<Solver, T>, setup).parts);
}

template <class Solver, real T>
Solver solver_over_ranks(const mpi::partition& rows, const linear_operator<T>& own_rows,
                         const mpi::solver_setup& setup) {
    rows.ranks().agree([&] {
        static_cast<void>(rows.ranks().device());
        if (own_rows.rows != own_run(rows).size())
            throw input_error(fmt::format("rank {}: the operator has {} rows, but the partition gives it {}",
                                          rows.ranks().rank(), own_rows.rows, own_run(rows).size()));
        if (!setup.numbering.empty()) throw input_error("only the rows of a stored matrix can be given new numbers");
    });
    int has_diagonal = own_rows.diagonal.empty() ? 0 : 1;
    MPI_Allreduce(MPI_IN_PLACE, &has_diagonal, 1, MPI_INT, MPI_MAX, rows.ranks().native());
    return Solver(solver_parts<T>::from_operator(own_rows, rows_of(rows), has_diagonal != 0,
                                                 {method_of<Solver, T>, setup.preconditioner}));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define ORIME_INSTANTIATE(Solver, T)                                                                                   \
    template Solver<T> solver_over_ranks(const mpi::partition&, const csr_view<T>&, const mpi::solver_setup&);         \
    template Solver<T> solver_over_ranks(const mpi::partition&, const linear_operator<T>&, const mpi::solver_setup&);
// NOLINTEND(bugprone-macro-parentheses)
ORIME_INSTANTIATE(cg_solver, float)
ORIME_INSTANTIATE(cg_solver, double)
ORIME_INSTANTIATE(cg_solver, double_float)
ORIME_INSTANTIATE(bicgstab_solver, float)
ORIME_INSTANTIATE(bicgstab_solver, double)
ORIME_INSTANTIATE(bicgstab_solver, double_float)
#undef ORIME_INSTANTIATE

} // namespace orime::detail
