// CG over ranks, and reading a matrix for it. All of these are collective.
#pragma once

#include <orime/cg.hpp>
#include <orime/mpi/partition.hpp>

#include <filesystem>

namespace orime::mpi {

/// `own_rows` are this rank's, with the columns of the whole matrix. The solver runs on the communicator's device. Its
/// solve() is collective, takes this rank's rows of b and x, and gives the bits of a solver on one device.
template <detail::real T>
[[nodiscard]] cg_solver<T> make_cg_solver(const partition& rows, const csr_view<T>& own_rows,
                                          preconditioner kind = preconditioner::jacobi);

/// The operator's rows, diagonal and vectors are this rank's, and it exchanges what it needs itself.
template <detail::real T>
[[nodiscard]] cg_solver<T> make_cg_solver(const partition& rows, const linear_operator<T>& own_rows,
                                          preconditioner kind = preconditioner::jacobi);

struct matrix_share {
    partition rows; ///< Balanced by nonzeros.
    csr_matrix own_rows;
};

/// Rank 0 reads the file, and deals its entries out as they come.
[[nodiscard]] matrix_share read_matrix_market(const communicator& ranks, const std::filesystem::path& path);

} // namespace orime::mpi
