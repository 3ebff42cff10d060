// mpirun sweeps_benchmark SIDE: times a Jacobi sweep over a cube, with and without a sum, on the ranks and on the first
// rank's device alone. It prints µs as JSON for ranks.py.
#include <orime/mpi.hpp>

#include <fmt/format.h>

namespace {

namespace mpi = orime::mpi;

constexpr auto relax = [](auto i, auto j, auto k, auto u, auto next) {
    next(i, j, k) =
        (u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1)) / 6;
};
constexpr auto relax_and_measure = [](auto i, auto j, auto k, auto u, auto next) {
    relax(i, j, k, u, next);
    return orime::abs(next(i, j, k) - u(i, j, k));
};

template <class Sweep>
double microseconds_of(const Sweep& sweep) {
    constexpr int rounds = 4, sweeps = 10;
    double best = HUGE_VAL;
    for (int round = 0; round < rounds; ++round) {
        const double began = MPI_Wtime();
        for (int k = 0; k < sweeps; ++k) sweep();
        orime::wait();
        best = std::min(best, (MPI_Wtime() - began) / sweeps * 1e6);
    }
    return best;
}

template <class Loop>
std::string times_of(const Loop& points) {
    const double plain = microseconds_of([&] { points.run(relax); });
    return fmt::format("[{:.0f}, {:.0f}]", plain,
                       microseconds_of([&] { static_cast<void>(points.sum(relax_and_measure).get()); }));
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2) throw std::runtime_error("usage: sweeps_benchmark SIDE");
    const int side = std::stoi(argv[1]);
    const mpi::communicator world;
    const mpi::grid cube(world, orime::shape(side, side, side), {.border = 1});
    mpi::array<double, orime::automatic, 3> u(cube), next(cube);
    const std::string shared = times_of(mpi::loop(cube).with(u, next));
    if (world.rank() > 0) return 0;
    orime::array<double, orime::automatic, 3> whole(orime::shape(side, side, side)), whole_next = whole;
    const auto inside = orime::range(1, side - 1);
    fmt::print("{{\"grid\": {}, \"alone\": {}}}\n", shared,
               times_of(orime::loop(inside, inside, inside).on(world.device()).with(whole, whole_next)));
} catch (const std::exception& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    return 1;
}
