#include "backends/openmp/team.hpp"

#include "backends/openmp/work_sharing.hpp"
#include "core/runtime/process/float_mode.hpp"
#include "core/runtime/process/reservation.hpp"
#include "core/support/spin_wait.hpp"
#include "core/support/thread_pool.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>

namespace orime::detail::openmp {
namespace {

/// The last thread to reach this barrier does some work before it lets the others go. With OpenMP's own barrier, the
/// scalar operations between two loops would cost a second one.
class barrier {
public:
    template <class Work>
    void arrive(int threads, const Work& work_of_last) {
        const unsigned round = round_.load(std::memory_order_relaxed);
        if (arrived_.fetch_add(1, std::memory_order_acq_rel) + 1 < threads)
            return spin_wait(round_, [round](unsigned now) { return now != round; });
        work_of_last();
        arrived_.store(0, std::memory_order_relaxed);
        store_and_notify(round_, round + 1);
    }

private:
    alignas(64) std::atomic<int> arrived_ = 0;
    alignas(64) std::atomic<unsigned> round_ = 0;
};

/// Tracks a position in the repeated list of launches.
class progress {
public:
    progress(std::span<const launch> launches, const std::int64_t* guard, std::int64_t repeats)
        : launches_(launches), guard_(guard), repeats_(launches.empty() ? 0 : repeats) {}

    /// Runs launches on this thread up to the next one that `threads` share, and begins that. Returns false at the end.
    bool advance(work_sharing& sharing, int threads) {
        while (repeats_ > 0 && (guard_ == nullptr || *guard_ > 0)) {
            const auto& work = std::get<host_launch>(launches_[next_++]);
            if (next_ == launches_.size()) {
                next_ = 0;
                --repeats_;
            }
            if (threads == 1 || work.size <= 1) {
                work.run_whole();
                continue;
            }
            if (sharing.begin(work, threads)) return true;
            sharing.run(0, 1);
            sharing.end();
        }
        return false;
    }

    [[nodiscard]] std::int64_t repeats_left() const { return repeats_; }

private:
    std::span<const launch> launches_;
    const std::int64_t* guard_;
    std::int64_t repeats_;
    std::size_t next_ = 0;
};

} // namespace

// The threads of the parent's OpenMP runtime are gone after fork(), and waiting for them would hang.
int available_threads() {
    return fork_generation() > 0 || omp_in_parallel() != 0 ? 1 : std::min(omp_get_max_threads(), thread_limit());
}

std::int64_t run_together(std::span<const launch> launches, const std::int64_t* guard, std::int64_t repeats,
                          int threads) {
    progress position(launches, guard, repeats);
    work_sharing sharing;
    bool has_work = position.advance(sharing, threads);
    if (!has_work) return repeats - position.repeats_left();
    barrier all;
#pragma omp parallel num_threads(threads)
    {
        const default_float_mode mode;
        const int team = omp_get_num_threads();
        const int thread = omp_get_thread_num();
        while (has_work) {
            sharing.run(thread, team);
            all.arrive(team, [&] {
                sharing.end();
                has_work = position.advance(sharing, threads);
            });
        }
    }
    return repeats - position.repeats_left();
}

} // namespace orime::detail::openmp
