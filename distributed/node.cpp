// Shares a machine's devices and cores among the ranks that run on it.
#include "core/support/process_cpus.hpp"
#include "core/support/thread_pool.hpp"
#include "distributed/communicator_state.hpp"

#include <algorithm>
#include <cstdlib>

namespace orime::detail {
namespace {

// A launcher binds several ranks to one socket, and each would start a thread for every core of it.
void share_cores(MPI_Comm node, int ranks) {
    cpu_set_t own = process_cpus();
    std::vector<cpu_set_t> all(static_cast<std::size_t>(ranks));
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, node);
    const auto sharing = static_cast<int>(std::ranges::count_if(all, [&](cpu_set_t other) {
        CPU_AND(&other, &other, &own);
        return CPU_COUNT(&other) > 0;
    }));
    if (sharing > 1 && std::getenv("OMP_NUM_THREADS") == nullptr)
        limit_threads(std::min(thread_limit(), std::max(1, CPU_COUNT(&own) / sharing)));
}

std::string_view backend_of(const device& known) {
    return std::string_view(known.name()).substr(0, known.name().find(':'));
}

} // namespace

node_rank find_node_rank(MPI_Comm ranks) {
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    node_rank place{};
    MPI_Comm_rank(node, &place.rank);
    MPI_Comm_size(node, &place.ranks);
    share_cores(node, place.ranks);
    MPI_Comm_free(&node);
    return place;
}

device device_for(std::string_view name, node_rank place) {
    const device first = name.empty() ? device() : device(name);
    if (const char* setting = std::getenv("ORIME_DEVICE"); name.empty() && setting != nullptr) name = setting;
    if (place.rank == 0 || name.find(':') != std::string_view::npos || first.kind() == device_kind::cpu) return first;

    std::vector<device> alike = devices();
    std::erase_if(alike, [&](const device& other) {
        return backend_of(other) != backend_of(first) || other.kind() != first.kind();
    });
    return alike.empty() ? first : alike[static_cast<std::size_t>(place.rank) % alike.size()];
}

} // namespace orime::detail
