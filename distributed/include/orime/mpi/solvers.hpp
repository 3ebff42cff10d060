/// \file
/// The solvers over ranks, and reading and partitioning a matrix for them.
#pragma once

#include <orime/bicgstab.hpp>
#include <orime/cg.hpp>
#include <orime/mpi/partition.hpp>

#include <filesystem>

namespace orime::mpi {

/// How to set up a solver over ranks. Each rank gives its own rows of the vectors.
struct solver_setup {
    orime::preconditioner preconditioner = orime::preconditioner::jacobi; ///< The default is Jacobi.
    near_null_vectors near_null = {};                                     ///< Only multigrid uses these.
    /// A new number for each row, as from number_by_graph(), or none. The solver gives each rank a run of the new
    /// numbers, and has the bits of one device on the renumbered system. b and x stay in your numbering.
    std::vector<std::int64_t> numbering = {};
};

} // namespace orime::mpi

namespace orime::detail {

template <class Solver, real T>
Solver solver_over_ranks(const mpi::partition& rows, const csr_view<T>& own_rows, const mpi::solver_setup& setup);
template <class Solver, real T>
Solver solver_over_ranks(const mpi::partition& rows, const linear_operator<T>& own_rows,
                         const mpi::solver_setup& setup);

std::vector<std::int64_t> number_by_graph(const mpi::partition& rows, index_span starts, index_span columns,
                                          int unknowns);

} // namespace orime::detail

namespace orime::mpi {

///@{
/// Sets up CG over the ranks, on the communicator's device. Collective. `own_rows` is a csr_view of this rank's rows,
/// with the columns of the whole matrix. Or it is a linear_operator of those rows, whose `apply` must itself fetch what
/// it needs from other ranks.
///
/// solve() is then collective too. It takes this rank's rows of b and x, and gives the bits of a solver on one device.
/// Every rank's monitor must return the same numbers.
/// \throws input_error if `own_rows` or `setup` does not match the partition, and as cg_solver's constructor does.
template <detail::real T, template <class> class Matrix>
    requires detail::matrix_of<Matrix<T>, T>
[[nodiscard]] cg_solver<T> make_cg_solver(const partition& rows, const Matrix<T>& own_rows, const solver_setup& setup) {
    return detail::solver_over_ranks<cg_solver<T>>(rows, own_rows, setup);
}
template <detail::real T>
[[nodiscard]] cg_solver<T> make_cg_solver(const partition& rows, const csr_view<T>& own_rows,
                                          preconditioner kind = preconditioner::jacobi) {
    return make_cg_solver(rows, own_rows, solver_setup{kind});
}
template <detail::real T>
[[nodiscard]] cg_solver<T> make_cg_solver(const partition& rows, const linear_operator<T>& own_rows,
                                          preconditioner kind = preconditioner::jacobi) {
    return make_cg_solver(rows, own_rows, solver_setup{kind});
}
///@}

/// Sets up BiCGStab over the ranks, as make_cg_solver() sets up CG.
template <detail::real T, template <class> class Matrix>
    requires detail::matrix_of<Matrix<T>, T>
[[nodiscard]] bicgstab_solver<T> make_bicgstab_solver(const partition& rows, const Matrix<T>& own_rows,
                                                      const solver_setup& setup = {}) {
    return detail::solver_over_ranks<bicgstab_solver<T>>(rows, own_rows, setup);
}

/// Returns new numbers for this rank's rows, with which any run of rows has a small halo. Collective. They come from
/// METIS on rank 0, and do not depend on the number of ranks. Each `unknowns` rows form a node, and stay together.
/// \throws input_error if the arrays are malformed, or if Orime was built without METIS.
template <detail::index_range Starts, detail::index_range Columns>
[[nodiscard]] std::vector<std::int64_t> number_by_graph(const partition& rows, const Starts& row_start,
                                                        const Columns& column, int unknowns = 1) {
    return detail::number_by_graph(rows, detail::index_span(row_start), detail::index_span(column), unknowns);
}

/// Returns this rank's rows of what orime::rigid_body_modes() gives for the whole mesh. Collective. `coordinates` has a
/// number for each of those rows.
/// \throws input_error if it has not, and as that function does.
[[nodiscard]] near_null_vectors rigid_body_modes(const partition& rows, std::span<const double> coordinates,
                                                 int dimensions);

/// One rank's part of a matrix, as mpi::read_matrix_market() returns it.
struct matrix_share {
    partition rows;      ///< The rows of each rank, balanced by nonzeros.
    csr_matrix own_rows; ///< This rank's rows, with the columns of the whole matrix.
};

/// Reads a matrix and divides its rows among the ranks. Collective. Rank 0 reads the file and sends the entries on as
/// they come, so no rank holds the whole matrix.
/// \throws input_error as orime::read_matrix_market() does.
[[nodiscard]] matrix_share read_matrix_market(const communicator& ranks, const std::filesystem::path& path);

} // namespace orime::mpi
