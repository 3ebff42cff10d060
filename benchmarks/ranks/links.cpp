// mpiexec -n 2 links_benchmark DEVICE: measures the latency and the bandwidths that ranks_model.py needs.
#include "../harness/timing.hpp"

#include <orime/mpi.hpp>

#include <cstdio>

namespace {

template <class Work>
double best_microseconds(int repeats, const Work& work) {
    double best = HUGE_VAL;
    for (int round = 0; round < 5; ++round)
        best = std::min(best, harness::milliseconds([&] {
                            for (int k = 0; k < repeats; ++k) work();
                        }));
    return 1e3 * best / repeats;
}

/// The two ranks send to each other at once, as neighbours do.
double exchange_microseconds(const orime::mpi::communicator& world, int bytes, int repeats) {
    std::vector<char> sent(static_cast<std::size_t>(bytes), 1), received(sent.size());
    const int other = 1 - world.rank();
    return best_microseconds(repeats, [&] {
        MPI_Sendrecv(sent.data(), bytes, MPI_BYTE, other, 0, received.data(), bytes, MPI_BYTE, other, 0, world.native(),
                     MPI_STATUS_IGNORE);
    });
}

} // namespace

int main(int argc, char** argv) {
    const orime::mpi::communicator world(MPI_COMM_WORLD, argc > 1 ? argv[1] : "");
    if (world.size() != 2) {
        std::fputs("it needs two ranks\n", stderr);
        return 2;
    }
    constexpr int reduction_bytes = 1048, large = 16 << 20;
    const double latency = exchange_microseconds(world, reduction_bytes, 2000);
    const double transfer = exchange_microseconds(world, large, 10);
    if (world.rank() > 0) return 0;

    std::vector<char, orime::pinned_allocator<char>> halo(large, orime::pinned_allocator<char>(world.device()));
    const orime::data_region region(world.device(), orime::create(halo));
    const double staging = best_microseconds(10, [&] {
        orime::update_host(halo);
        orime::update_device(halo);
    });
    std::printf("latency_us\t%g\nbytes_per_us\t%g\nstaged_bytes_per_us\t%g\n", latency, large / transfer,
                large / staging);
}
