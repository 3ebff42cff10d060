#include "core/runtime/device/device_state.hpp"
#include "core/runtime/watch/settings.hpp"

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

bool mpi_reaches(const device& target) {
    if (watch::settings().stages_halos) return false;
    if (target.name().starts_with("cuda")) {
        static const bool takes_cuda = is_aware_of(gpu_api::cuda);
        return takes_cuda;
    }
    return target.name().starts_with("hip") ? is_aware_of(gpu_api::hip) : target.name().starts_with("openmp");
}

/// UCX aborts if it meets a GPU's memory while no context is current, which may be in any call from a post to its wait.
void call_mpi(const halo_plan& plan, const std::function<void()>& calls) {
    plan.is_direct ? access::state(plan.target)->call_as_current(calls) : calls();
}

} // namespace

void halo_plan::side::add(int rank, int direction, std::int64_t count, std::span<const std::int64_t> given) {
    if (count == 0) return;
    parts.push_back({rank, direction, {std::ssize(directions), std::ssize(directions) + count}});
    directions.resize(directions.size() + to_bits(count), static_cast<std::uint8_t>(direction));
    indices.insert(indices.end(), given.begin(), given.end());
}

halo_plan::halo_plan(const mpi::communicator& ranks, side to_send, side to_receive)
    : ranks(ranks), target(agreed_device(ranks)),
      sent{std::move(to_send.parts), array(to_send.indices), array(to_send.directions)},
      received{std::move(to_receive.parts), array(to_receive.indices), array(to_receive.directions)},
      is_direct(mpi_reaches(target)) {}

std::shared_ptr<const halo_plan> plan_ghosts(const mpi::communicator& ranks, const cut_list& cuts,
                                             std::span<const std::int64_t> ghosts) {
    constexpr int from_below = 1, from_above = 2;
    const index_run own{cuts[to_bits(ranks.rank())], cuts[to_bits(ranks.rank()) + 1]};
    const std::int64_t below = std::ranges::lower_bound(ghosts, own.first) - ghosts.begin();
    std::vector<std::vector<std::int64_t>> wanted(cuts.size() - 1);
    for (const std::int64_t ghost : ghosts) wanted[owner_of(cuts, ghost)].push_back(ghost);
    std::vector<std::vector<std::int64_t>> asked = trade(ranks, wanted);

    halo_plan::side sent, received;
    std::int64_t next = 0;
    for (int rank = 0; rank < ranks.size(); ++rank) {
        if (rank == ranks.rank()) next += own.size();
        for (std::int64_t& index : asked[to_bits(rank)]) index += below - own.first;
        for (std::int64_t& index : wanted[to_bits(rank)]) index = next++;
        const bool is_lower = rank < ranks.rank();
        sent.add(rank, is_lower ? from_above : from_below, std::ssize(asked[to_bits(rank)]), asked[to_bits(rank)]);
        received.add(rank, is_lower ? from_below : from_above, std::ssize(wanted[to_bits(rank)]),
                     wanted[to_bits(rank)]);
    }
    return std::make_shared<const halo_plan>(ranks, std::move(sent), std::move(received));
}

void post_halos(const halo_plan& plan, const direction_set& wanted, std::size_t point_bytes, const void* sent,
                void* received, messages& posted) {
    const auto bytes_of = [point_bytes](auto* buffer, index_run places) {
        return std::span(buffer + to_bits(places.first) * point_bytes, to_bits(places.size()) * point_bytes);
    };
    call_mpi(plan, [&] {
        for (const auto& [rank, direction, places] : plan.received.parts)
            if (wanted[to_bits(direction)]) posted.receive(bytes_of(static_cast<std::byte*>(received), places), rank);
        for (const auto& [rank, direction, places] : plan.sent.parts)
            if (wanted[to_bits(direction)]) posted.send(bytes_of(static_cast<const std::byte*>(sent), places), rank);
    });
}

void wait_for_halos(const halo_plan& plan, messages& posted) {
    call_mpi(plan, [&] { posted.wait(); });
}

} // namespace orime::detail
