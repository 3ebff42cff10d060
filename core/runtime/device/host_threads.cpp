#include "core/runtime/device/host_threads.hpp"

#include "core/runtime/device/transfer_watch.hpp"
#include "core/runtime/process/lock.hpp"
#include "core/support/process_cpus.hpp"
#include "core/support/thread_pool.hpp"

#include <algorithm>

namespace orime::detail {

void share_among_host_threads(std::size_t bytes, const std::function<void(std::size_t, std::size_t)>& work) {
    constexpr std::size_t least_share_bytes = std::size_t{1} << 20;
    static const auto cores = static_cast<std::size_t>(count_process_cpus());
    // Half of the threads saturate the bus, unless they also read the memory for a transfer_watch.
    const std::size_t most =
        std::min(cores, transfer_watch::current() != nullptr ? most_host_threads : most_host_threads / 2);
    const std::size_t shares =
        std::clamp<std::size_t>(bytes / least_share_bytes, 1, std::min(most, static_cast<std::size_t>(thread_limit())));
    const runtime_unlock others_may_run;
    run_tasks(shares, shares, [&](std::size_t share, std::size_t /*thread*/) { work(share, shares); });
}

} // namespace orime::detail
