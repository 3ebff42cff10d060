#include "backends/openmp/team.hpp"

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

    /// Runs launches on this thread up to the next one that threads share, and returns that one, or null at the end.
    const host_launch* advance(bool alone) {
        while (repeats_ > 0 && (guard_ == nullptr || *guard_ > 0)) {
            const auto& work = std::get<host_launch>(launches_[next_++]);
            if (next_ == launches_.size()) {
                next_ = 0;
                --repeats_;
            }
            if (!alone && work.size > 1) return &work;
            if (work.size > 0) work.task(0, work.size);
        }
        return nullptr;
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

void run_share(const host_launch& work, int thread, int threads) {
    const auto start_of = [&](int k) {
        return work.size / threads * k + std::min<std::int64_t>(k, work.size % threads);
    };
    if (start_of(thread) < start_of(thread + 1)) work.task(start_of(thread), start_of(thread + 1));
}

std::int64_t run_together(std::span<const launch> launches, const std::int64_t* guard, std::int64_t repeats,
                          int threads) {
    progress position(launches, guard, repeats);
    const host_launch* shared = position.advance(threads == 1);
    if (shared == nullptr) return repeats - position.repeats_left();
    barrier all;
#pragma omp parallel num_threads(threads)
    {
        const default_float_mode mode;
        const int team = omp_get_num_threads();
        const int thread = omp_get_thread_num();
        while (shared != nullptr) {
            run_share(*shared, thread, team);
            all.arrive(team, [&] { shared = position.advance(false); });
        }
    }
    return repeats - position.repeats_left();
}

} // namespace orime::detail::openmp
