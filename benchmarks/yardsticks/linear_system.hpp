// The system that every yardstick solves, A x = A * ones from x = 0, and the check of its answer.
#pragma once

#include <stdexcept>
#include <vector>

namespace yardsticks {

/// The tolerance applies to the unpreconditioned residual, relative to b.
inline constexpr double tolerance = 1e-8;

/// Indices are int, as all the peers take them.
struct csr_matrix {
    int rows = 0;
    std::vector<int> start{0};
    std::vector<int> column;
    std::vector<double> value;

    int nonzeros() const { return start.back(); }
};

inline long iteration_limit(const csr_matrix& a) { return 20L * a.rows; }

inline std::vector<double> times_ones(const csr_matrix& a) {
    std::vector<double> b(a.rows);
    for (int i = 0; i < a.rows; ++i)
        for (int k = a.start[i]; k < a.start[i + 1]; ++k) b[i] += a.value[k];
    return b;
}

/// A time counts only if x solves the system. The factor of ten allows for the drift of CG's residual.
inline void require_solved(const csr_matrix& a, const double* x) {
    double rr = 0, bb = 0;
    for (int i = 0; i < a.rows; ++i) {
        double b = 0, r = 0;
        for (int k = a.start[i]; k < a.start[i + 1]; ++k) {
            b += a.value[k];
            r += a.value[k] * (1 - x[a.column[k]]);
        }
        rr += r * r;
        bb += b * b;
    }
    if (!(rr <= 100 * tolerance * tolerance * bb)) throw std::runtime_error("the true residual is above 1e-7");
}

} // namespace yardsticks
