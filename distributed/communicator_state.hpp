// What the copies of a communicator share.
#pragma once

#include <orime/mpi/communicator.hpp>

#include <optional>
#include <string>

namespace orime::detail {

/// The rank and the size within the processes of one machine.
struct node_rank {
    int rank;
    int ranks;
};

struct communicator_state {
    communicator_state(MPI_Comm given, std::string_view device_name);
    communicator_state(const communicator_state&) = delete;
    communicator_state& operator=(const communicator_state&) = delete;
    ~communicator_state();

    static const communicator_state& of(const mpi::communicator& handle) { return *handle.state_; }

    MPI_Comm native = MPI_COMM_NULL;
    int rank = 0;
    int size = 0;
    node_rank node = {};
    std::string device_name;
    std::optional<orime::device> device;
};

/// It is collective, and also limits this process's threads to its share of the cores.
node_rank find_node_rank(MPI_Comm ranks);
device device_for(std::string_view name, node_rank place);

bool is_finalised();

} // namespace orime::detail
