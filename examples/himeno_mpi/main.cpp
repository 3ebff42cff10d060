// mpirun example_himeno_mpi [XS|S|M|L|XL]: checks size XS against one device, and then times a hundred sweeps.
#include "../himeno/himeno.hpp"

#include <orime/mpi.hpp>

#include <chrono>
#include <iostream>

namespace {

namespace mpi = orime::mpi;

struct shared_problem {
    using coefficients = mpi::array<float, orime::automatic, 4, 1>;
    using field = mpi::array<float, orime::automatic, 3>;

    shared_problem(const mpi::communicator& world, himeno::grid size)
        : grid(world, orime::shape(size.ni, size.nj, size.nk), {.halo = 1, .border = 1}), a(grid, 4), b(grid, 3),
          c(grid, 3), source(grid), inside(grid), p(grid), next(grid) {
        orime::loop(grid.stored(), size.nj, size.nk).on(world.device()).run([&](int i, int j, int k) {
            for (int m = 0; m < 3; ++m) a(m, i, j, k) = c(m, i, j, k) = 1;
            a(3, i, j, k) = 1.0F / 6;
            inside(i, j, k) = 1;
            p(i, j, k) = next(i, j, k) = size.first_pressure(i);
        });
    }

    /// The kernel is that of one device. The halo that it reads travels while the other points are relaxed.
    float sweep() {
        const auto residual =
            mpi::loop(grid).named("himeno").sum([this](int i, int j, int k) { return himeno::relax(*this, i, j, k); });
        swap(p, next);
        return residual.get();
    }

    mpi::grid<3> grid;
    coefficients a, b, c;
    field source, inside, p, next;
};

bool has_the_bits_of_one_device(const mpi::communicator& world, himeno::grid size) {
    shared_problem shared(world, size);
    himeno::problem<orime::automatic> whole(size);
    // A sum over a grid has an order of its own, which is the same on one rank as on many.
    shared_problem alone(mpi::communicator(MPI_COMM_SELF), size);
    bool agrees = true;
    for (int k = 0; k < 3; ++k) {
        agrees &= shared.sweep() == alone.sweep();
        whole.sweep(world.device());
    }
    const std::vector<float> pressure = shared.p.gather();
    return agrees && (world.rank() > 0 || std::ranges::equal(pressure, whole.p.read()));
}

} // namespace

int main(int argc, char** argv) {
    const mpi::communicator world;
    const std::optional<himeno::grid> size = himeno::grid_called(argc > 1 ? argv[1] : "XS");
    if (argc > 2 || !size) {
        std::cerr << "usage: example_himeno_mpi [XS|S|M|L|XL]\n";
        return 2;
    }
    if (!has_the_bits_of_one_device(world, {32, 32, 64})) {
        std::cerr << "rank " << world.rank() << ": the result DIFFERS from one device's\n";
        return 1;
    }

    constexpr int timed_sweeps = 100;
    shared_problem problem(world, *size);
    float residual = 0;
    for (int k = 0; k < 3; ++k) problem.sweep();
    const auto start = std::chrono::steady_clock::now();
    for (int k = 0; k < timed_sweeps; ++k) residual = problem.sweep();
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    if (world.rank() == 0)
        std::cout << world.size() << " ranks have the bits of one device: "
                  << timed_sweeps * size->flops_per_sweep() / time.count() / 1e9 << " GFLOPS, residual " << residual
                  << '\n';
}
