// Jacobi-preconditioned CG from PETSc, in its general and its symmetric format: mpiexec -n 2 petsc_cg stencil27:100
#include <algorithm>

#include <petscksp.h>

#include "measure.hpp"

namespace yardsticks {
namespace {

void check(PetscErrorCode code) { PetscCallAbort(PETSC_COMM_WORLD, code); }

/// The rows that this rank owns, which are a whole number of blocks.
struct row_share {
    int block_size;
    int first;
    int count;
};

row_share share_of(const csr_matrix& a, int block_size) {
    int rank = 0, ranks = 1;
    MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
    MPI_Comm_size(PETSC_COMM_WORLD, &ranks);
    const auto first_row = [&](long of_rank) {
        return static_cast<int>(a.rows / block_size * of_rank / ranks * block_size);
    };
    return {block_size, first_row(rank), first_row(rank + 1) - first_row(rank)};
}

Mat general_matrix(const csr_matrix& a, const row_share& share) {
    const int skipped = a.start[share.first];
    std::vector<int> start(a.start.begin() + share.first, a.start.begin() + share.first + share.count + 1);
    for (int& offset : start) offset -= skipped;
    Mat matrix = nullptr;
    check(MatCreateMPIAIJWithArrays(PETSC_COMM_WORLD, share.count, share.count, a.rows, a.rows, start.data(),
                                    a.column.data() + skipped, a.value.data() + skipped, &matrix));
    return matrix;
}

Mat symmetric_matrix(const csr_matrix& a, const row_share& share) {
    const int last = share.first + share.count;
    int widest = 0;
    for (int i = share.first; i < last; ++i)
        widest = std::max(widest, (a.start[i + 1] - a.start[i]) / share.block_size);
    Mat matrix = nullptr;
    check(MatCreateSBAIJ(PETSC_COMM_WORLD, share.block_size, share.count, share.count, a.rows, a.rows, widest, nullptr,
                         widest, nullptr, &matrix));
    check(MatSetOption(matrix, MAT_IGNORE_LOWER_TRIANGULAR, PETSC_TRUE));
    for (int i = share.first; i < last; ++i)
        check(MatSetValues(matrix, 1, &i, a.start[i + 1] - a.start[i], &a.column[a.start[i]], &a.value[a.start[i]],
                           INSERT_VALUES));
    check(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
    check(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
    return matrix;
}

KSP jacobi_cg(Mat matrix, long limit) {
    KSP solver = nullptr;
    PC preconditioner = nullptr;
    check(KSPCreate(PETSC_COMM_WORLD, &solver));
    check(KSPSetOperators(solver, matrix, matrix));
    check(KSPSetType(solver, KSPCG));
    check(KSPGetPC(solver, &preconditioner));
    check(PCSetType(preconditioner, PCJACOBI));
    check(KSPSetNormType(solver, KSP_NORM_UNPRECONDITIONED));
    check(KSPSetTolerances(solver, tolerance, 0, 1e300, static_cast<PetscInt>(std::min(limit, 1L << 30))));
    return solver;
}

void gather_and_require_solved(const csr_matrix& a, Vec x) {
    VecScatter gather = nullptr;
    Vec whole = nullptr;
    const double* answer = nullptr;
    check(VecScatterCreateToAll(x, &gather, &whole));
    check(VecScatterBegin(gather, x, whole, INSERT_VALUES, SCATTER_FORWARD));
    check(VecScatterEnd(gather, x, whole, INSERT_VALUES, SCATTER_FORWARD));
    check(VecGetArrayRead(whole, &answer));
    require_solved(a, answer);
    check(VecRestoreArrayRead(whole, &answer));
    check(VecScatterDestroy(&gather));
    check(VecDestroy(&whole));
}

timing time_and_destroy(const char* variant, const csr_matrix& a, Mat matrix) {
    Vec x = nullptr, b = nullptr;
    check(MatCreateVecs(matrix, &x, &b));
    check(VecSet(x, 1));
    check(MatMult(matrix, x, b));
    KSP solver = jacobi_cg(matrix, iteration_limit(a));
    timing best = best_of_three(variant, [&] {
        PetscInt iterations = 0;
        check(KSPSolve(solver, b, x));
        check(KSPGetIterationNumber(solver, &iterations));
        return iterations;
    });
    gather_and_require_solved(a, x);
    check(KSPDestroy(&solver));
    check(VecDestroy(&x));
    check(VecDestroy(&b));
    check(MatDestroy(&matrix));
    return best;
}

void measure_petsc(const contest& problem) {
    const csr_matrix& a = problem.a;
    const row_share share = share_of(a, problem.name.rfind("mesh3:", 0) == 0 ? 3 : 1);
    problem.report(time_and_destroy("general", a, general_matrix(a, share)));
    problem.report(time_and_destroy("symmetric", a, symmetric_matrix(a, share)));
}

} // namespace
} // namespace yardsticks

int main(int argc, char** argv) {
    yardsticks::check(PetscInitializeNoArguments());
    int rank = 0;
    MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
    const int status = yardsticks::measure_argument(argc, argv, yardsticks::measure_petsc, rank == 0);
    yardsticks::check(PetscFinalize());
    return status;
}
