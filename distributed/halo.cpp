#include <orime/detail/halo.hpp>

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <algorithm>

namespace orime::detail {
namespace {

device agreed_device(const mpi::communicator& ranks) {
    ranks.agree([&] { static_cast<void>(ranks.device()); });
    return ranks.device();
}

/// Open MPI 4 tells only how it was built, and conda's build has CUDA turned off by a setting.
[[maybe_unused]] bool is_cuda_turned_off() {
    int level = 0, index = 0, count = 0;
    if (MPI_T_init_thread(MPI_THREAD_SINGLE, &level) != MPI_SUCCESS) return true;
    std::uint64_t setting = 1;
    MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
    if (MPI_T_cvar_get_index("opal_cuda_support", &index) == MPI_SUCCESS &&
        MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count) == MPI_SUCCESS) {
        MPI_T_cvar_read(handle, &setting);
        MPI_T_cvar_handle_free(&handle);
    }
    MPI_T_finalize();
    return setting == 0;
}

enum class gpu_api { cuda, hip };

bool is_aware_of([[maybe_unused]] gpu_api api) {
    int answer = 0;
    // MPICH also has Open MPI's call for CUDA, but in some versions that aborts.
#ifdef MPIX_GPU_SUPPORT_CUDA
    if (api == gpu_api::cuda) MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &answer);
#elif defined(MPIX_CUDA_AWARE_SUPPORT)
    if (api == gpu_api::cuda && !is_cuda_turned_off()) answer = MPIX_Query_cuda_support();
#endif
#ifdef MPIX_GPU_SUPPORT_HIP
    if (api == gpu_api::hip) MPIX_GPU_query_support(MPIX_GPU_SUPPORT_HIP, &answer);
#elif defined(OMPI_HAVE_MPI_EXT_ROCM)
    if (api == gpu_api::hip) answer = MPIX_Query_rocm_support();
#endif
    return answer != 0;
}

} // namespace

halo_plan::halo_plan(const mpi::communicator& ranks, const cut_list& cuts, std::span<const std::int64_t> ghosts)
    : ranks(ranks), target(agreed_device(ranks)), received(std::ssize(ghosts)) {
    const std::int64_t first = cuts[static_cast<std::size_t>(ranks.rank())];
    below = std::ranges::lower_bound(ghosts, first) - ghosts.begin();
    std::vector<std::vector<std::int64_t>> wanted(cuts.size() - 1);
    for (const std::int64_t ghost : ghosts) wanted[owner_of(cuts, ghost)].push_back(ghost);
    const std::vector<std::vector<std::int64_t>> asked = trade(ranks, wanted);

    std::vector<std::int64_t> places;
    std::int64_t arrived = 0;
    for (std::size_t rank = 0; rank < asked.size(); ++rank) {
        if (asked[rank].empty() && wanted[rank].empty()) continue;
        neighbours.push_back({static_cast<int>(rank),
                              {std::ssize(places), std::ssize(places) + std::ssize(asked[rank])},
                              {arrived, arrived + std::ssize(wanted[rank])}});
        for (const std::int64_t index : asked[rank]) places.push_back(index - first);
        arrived = neighbours.back().received.last;
    }
    sent = array(places);
}

bool mpi_reaches(const device& target) {
    if (target.name().starts_with("cuda")) {
        static const bool takes_cuda = is_aware_of(gpu_api::cuda);
        return takes_cuda;
    }
    return target.name().starts_with("hip") ? is_aware_of(gpu_api::hip) : target.name().starts_with("openmp");
}

void post_halos(const halo_plan& plan, std::size_t element_bytes, const void* sent, void* received, messages& posted) {
    const auto part = [element_bytes](auto* buffer, index_run places) {
        return std::span(buffer + static_cast<std::size_t>(places.first) * element_bytes,
                         static_cast<std::size_t>(places.size()) * element_bytes);
    };
    for (const halo_plan::neighbour& other : plan.neighbours)
        posted.receive(part(static_cast<std::byte*>(received), other.received), other.rank);
    for (const halo_plan::neighbour& other : plan.neighbours)
        posted.send(part(static_cast<const std::byte*>(sent), other.sent), other.rank);
}

} // namespace orime::detail
