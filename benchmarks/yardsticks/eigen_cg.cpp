// Jacobi-preconditioned CG from Eigen, which threads only its matrix product: OMP_NUM_THREADS=2 eigen_cg stencil27:100
#include <Eigen/Sparse>

#include "measure.hpp"

namespace yardsticks {
namespace {

void measure_eigen(const contest& problem) {
    const csr_matrix& a = problem.a;
    // Eigen threads the product only for whole rows of both triangles.
    using sparse_matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;
    const sparse_matrix matrix =
        Eigen::Map<const sparse_matrix>(a.rows, a.rows, a.nonzeros(), a.start.data(), a.column.data(), a.value.data());
    Eigen::ConjugateGradient<sparse_matrix, Eigen::Lower | Eigen::Upper> cg(matrix);
    cg.setTolerance(tolerance).setMaxIterations(iteration_limit(a));

    const Eigen::VectorXd b = matrix * Eigen::VectorXd::Ones(a.rows);
    Eigen::VectorXd x;
    const timing best = best_of_three("CSR", [&] {
        x = cg.solve(b);
        return cg.iterations() + 1; // Eigen does not count the iteration that converges.
    });
    require_solved(a, x.data());
    problem.report(best);
}

} // namespace
} // namespace yardsticks

int main(int argc, char** argv) { return yardsticks::measure_argument(argc, argv, yardsticks::measure_eigen); }
