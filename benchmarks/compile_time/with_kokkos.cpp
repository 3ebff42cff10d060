// The first program, as a user of Kokkos writes it.
#include <Kokkos_Core.hpp>

#include <iostream>

int main(int argc, char** argv) {
    const Kokkos::ScopeGuard guard(argc, argv);
    const Kokkos::View<double*> x("x", 1000), y("y", 1000);
    Kokkos::deep_copy(x, 1.0);
    Kokkos::deep_copy(y, 2.0);
    const auto axpy = KOKKOS_LAMBDA(int i) { y(i) += 0.5 * x(i); };
    const auto add_product = KOKKOS_LAMBDA(int i, double& sum) { sum += x(i) * y(i); };
    double dot = 0;
    Kokkos::parallel_for(x.size(), axpy);
    Kokkos::parallel_reduce(x.size(), add_product, dot);
    std::cout << dot << " on " << Kokkos::DefaultExecutionSpace::name() << '\n';
}
