/// \file
/// CG over ranks, and reading a matrix for it.
#pragma once

#include <orime/cg.hpp>
#include <orime/mpi/partition.hpp>

#include <filesystem>

namespace orime::mpi {

/// Sets up a solver over the ranks, on the communicator's device. Collective. `own_rows` are this rank's rows, with the
/// columns of the whole matrix.
///
/// cg_solver::solve() is then collective too. It takes this rank's rows of b and x, and gives the bits of a solver on
/// one device. Every rank's monitor must return the same numbers.
/// \throws input_error if `own_rows` does not match the partition, and as cg_solver's constructor does.
template <detail::real T>
[[nodiscard]] cg_solver<T> make_cg_solver(const partition& rows, const csr_view<T>& own_rows,
                                          preconditioner kind = preconditioner::jacobi);

/// Sets up a matrix-free solver over the ranks in the same way. Collective. The operator's rows, diagonal and vectors
/// are this rank's, and its `apply` must itself fetch what it needs from other ranks.
template <detail::real T>
[[nodiscard]] cg_solver<T> make_cg_solver(const partition& rows, const linear_operator<T>& own_rows,
                                          preconditioner kind = preconditioner::jacobi);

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
