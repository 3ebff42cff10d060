// A first program, CG, and the products that a compiler is most tempted to fuse once it may use every instruction.
#include <orime/cg.hpp>
#include <orime/orime.hpp>

#include <cstdio>
#include <vector>

namespace {

template <class T>
T rounded(T value) {
    const volatile T stored = value;
    return stored;
}

template <class T>
int count_inexact_products() {
    constexpr std::size_t n = 1001;
    std::vector<T> a(2 * n), b(2 * n), c(2 * n), d(2 * n);
    for (std::size_t k = 0; k < 2 * n; ++k) a[k] = 1 / static_cast<T>(k + 3), b[k] = static_cast<T>(k + 1) / 7;

    orime::loop(n).with(a, b, c).run([](auto i, auto x, auto y, auto z) {
        const auto real = x[2 * i] * y[2 * i] - x[2 * i + 1] * y[2 * i + 1];
        const auto imaginary = x[2 * i] * y[2 * i + 1] + x[2 * i + 1] * y[2 * i];
        z[2 * i] = real;
        z[2 * i + 1] = imaginary;
    });
    orime::loop(2 * n).with(a, b, d).run([](auto i, auto x, auto y, auto z) { z[i] = x[i] * y[i] + x[i]; });

    int inexact = 0;
    for (std::size_t k = 0; k < 2 * n; k += 2) {
        inexact += c[k] != rounded(a[k] * b[k]) - rounded(a[k + 1] * b[k + 1]);
        inexact += c[k + 1] != rounded(a[k] * b[k + 1]) + rounded(a[k + 1] * b[k]);
        inexact += d[k] != rounded(a[k] * b[k]) + a[k];
    }
    return inexact;
}

} // namespace

extern "C" int run_program() {
    std::vector<double> x(1000, 1.0), y(1000, 2.0);
    orime::loop(x.size()).with(0.5, x, y).run([](auto i, auto a, auto x, auto y) { y[i] += a * x[i]; });
    const double dot = orime::loop(x.size()).with(x, y).sum([](auto i, auto x, auto y) { return x[i] * y[i]; }).get();
    std::printf("dot %g, %d inexact\n", dot, count_inexact_products<double>() + count_inexact_products<float>());

    const std::vector<int> row_start{0, 2, 4}, column{0, 1, 0, 1};
    const std::vector<double> value{4, 1, 1, 3}, b{6, 7};
    std::vector<double> solution(2);
    const orime::cg_result result = orime::cg_solver(orime::csr_view(row_start, column, value)).solve(b, solution);
    std::printf("x %g %g\n", solution[0], solution[1]);
    return result.converged() ? 0 : 1;
}
