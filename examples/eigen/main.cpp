// Solves with an Eigen::SparseMatrix and Eigen's vectors, through views of their own memory.
#include <orime/cg.hpp>
#include <orime/loop.hpp>

#include <Eigen/SparseCore>

#include <iostream>
#include <span>

/// CSR is Eigen's row-major order. The default order would give the transpose, which differs if rows were replaced.
using sparse_matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;

orime::csr_view<double> view_of(sparse_matrix& a) {
    a.makeCompressed();
    return {std::span(a.outerIndexPtr(), a.outerIndexPtr() + a.outerSize() + 1),
            std::span(a.innerIndexPtr(), a.innerIndexPtr() + a.nonZeros()),
            std::span(a.valuePtr(), a.valuePtr() + a.nonZeros())};
}

std::span<double> view_of(Eigen::VectorXd& v) { return {v.data(), v.data() + v.size()}; }

int main() {
    const int n = 1000;
    sparse_matrix a(n, n);
    a.reserve(Eigen::VectorXi::Constant(n, 3));
    for (int i = 0; i < n; ++i) {
        a.insert(i, i) = 2.1;
        if (i == 0) continue;
        a.insert(i, i - 1) = -1;
        a.insert(i - 1, i) = -1;
    }
    Eigen::VectorXd b = Eigen::VectorXd::Zero(n), x = b;
    orime::loop(n).with(b).run([&](int i) { b[i] = 0.001 * i; });

    orime::cg_solver<double> solver(view_of(a));
    const orime::cg_result result = solver.solve(view_of(b), view_of(x), {.rtol = 1e-10});

    const double residual = (b - a * x).norm() / b.norm();
    std::cout << result.iterations << " iterations on " << orime::device().name() << "; Eigen finds a residual of "
              << residual << '\n';
    return result.converged() && residual < 1.1e-10 ? 0 : 1;
}
