#include "distributed/communicator_state.hpp"

#include <orime/error.hpp>

#include <cstdlib>

namespace orime {
namespace detail {
namespace {

// Finalising waits for all ranks. After a failure the others may never come, and the launcher ends them instead.
void finalise_after_success(int status, void* /*unused*/) {
    if (status == 0 && !is_finalised()) MPI_Finalize();
}

void require_mpi() {
    if (is_finalised()) throw input_error("MPI has been finalised, so there can be no new communicator");
    int initialised = 0;
    MPI_Initialized(&initialised);
    if (initialised != 0) return;
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    on_exit(finalise_after_success, nullptr);
}

} // namespace

bool is_finalised() {
    int finalised = 0;
    MPI_Finalized(&finalised);
    return finalised != 0;
}

communicator_state::communicator_state(MPI_Comm given, std::string_view device_name) : device_name(device_name) {
    require_mpi();
    if (given == MPI_COMM_NULL) throw input_error("the communicator is MPI_COMM_NULL");
    MPI_Comm_dup(given, &native);
    MPI_Comm_set_errhandler(native, MPI_ERRORS_ARE_FATAL); // No rank could go on without the others.
    MPI_Comm_rank(native, &rank);
    MPI_Comm_size(native, &size);
    node = find_node_rank(native);
}

communicator_state::~communicator_state() {
    if (!is_finalised()) MPI_Comm_free(&native);
}

} // namespace detail

mpi::communicator::communicator(MPI_Comm given, std::string_view device)
    : state_(std::make_shared<detail::communicator_state>(given, device)) {}

int mpi::communicator::rank() const { return state_->rank; }
int mpi::communicator::size() const { return state_->size; }
MPI_Comm mpi::communicator::native() const { return state_->native; }

device mpi::communicator::device() const {
    if (!state_->device) state_->device = detail::device_for(state_->device_name, state_->node);
    return *state_->device;
}

} // namespace orime
