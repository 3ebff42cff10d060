// The program initialises MPI itself, as the examples and the command do not.
#define DOCTEST_CONFIG_IMPLEMENT
#include "support.hpp"

#include <dlfcn.h>
#include <sched.h>

namespace {

mpi_test::reduction_traffic counted;
int sent_messages = 0;

/// The other ranks would wait for ever for one that has left a test by an exception.
struct abort_on_exception : doctest::ConsoleReporter {
    using ConsoleReporter::ConsoleReporter;

    void test_case_exception(const doctest::TestCaseException& thrown) override {
        ConsoleReporter::test_case_exception(thrown);
        s.flush();
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
};
REGISTER_REPORTER("ranks", 1, abort_on_exception);

} // namespace

// MPI's profiling interface lets a program stand between the library and MPI.
// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" int MPI_Allreduce(const void* sent, void* received, int count, MPI_Datatype type, MPI_Op operation,
                             MPI_Comm ranks) {
    int bytes = 0;
    MPI_Type_size(type, &bytes);
    ++counted.calls;
    counted.bytes += std::int64_t{count} * bytes;
    return PMPI_Allreduce(sent, received, count, type, operation, ranks);
}

// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" int MPI_Isend(const void* sent, int count, MPI_Datatype type, int rank, int tag, MPI_Comm ranks,
                         MPI_Request* request) {
    ++sent_messages;
    return PMPI_Isend(sent, count, type, rank, tag, ranks, request);
}

#ifdef MPICH
// MPICH polls UCX without pause, so with more ranks than cores each message would take a time slice.
extern "C" unsigned ucp_worker_progress(void* worker) {
    static const auto poll = reinterpret_cast<unsigned (*)(void*)>(dlsym(RTLD_NEXT, "ucp_worker_progress"));
    sched_yield();
    return poll(worker);
}
#endif

int mpi_test::take_messages() { return std::exchange(sent_messages, 0); }
mpi_test::reduction_traffic mpi_test::take_traffic() { return std::exchange(counted, {}); }

void mpi_test::for_each_team(const std::function<void(const mpi::communicator&)>& test) {
    const mpi::communicator world;
    for (const int size : {1, 2, 3, world.size()}) {
        CAPTURE(size);
        MPI_Comm team = MPI_COMM_NULL;
        MPI_Comm_split(MPI_COMM_WORLD, world.rank() < size ? 0 : MPI_UNDEFINED, -world.rank(), &team);
        if (team == MPI_COMM_NULL) continue;
        const mpi::communicator ranks(team);
        MPI_Comm_free(&team);
        test(ranks);
    }
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    doctest::Context context(argc, argv);
    context.setOption("reporters", "ranks");
    const int status = context.run();
    MPI_Finalize();
    return status;
}
