#include "backends/openmp/work_sharing.hpp"

#include <algorithm>
#include <bit>

namespace orime::detail::openmp {
namespace {

/// A launch that ends sooner than this would lose more to the traffic between cores than balancing could gain.
constexpr double long_seconds = 50e-6;
constexpr double least_chunk_seconds = 10e-6;
constexpr double most_chunks_per_share = 32;

std::int64_t start_of(std::int64_t count, std::int64_t share, std::int64_t shares) {
    return count / shares * share + std::min(share, count % shares);
}

/// `seconds` is the time of all units together, or negative if it is not known.
std::int64_t choose_chunk(const host_launch& work, int threads, double seconds) {
    constexpr std::int64_t vector_items = 64; // A shorter chunk would waste the lanes of a vectorised kernel.
    const std::int64_t share = work.size / threads;
    const double chunks = seconds < 0 ? most_chunks_per_share
                                      : std::clamp(seconds / threads / least_chunk_seconds, 4.0, most_chunks_per_share);
    const std::int64_t chunk = share / static_cast<std::int64_t>(chunks);
    // To cut a grain costs more than it saves, unless that is slow and a thread has only a few.
    const bool is_grain_quick =
        seconds >= 0 && seconds * static_cast<double>(work.grain) < long_seconds * static_cast<double>(work.size);
    if (work.grain > 1 && (share >= 8 * work.grain || is_grain_quick))
        return std::max(work.grain, chunk / work.grain * work.grain);
    if (share >= 4 * vector_items) return std::max(vector_items, chunk / vector_items * vector_items);
    return static_cast<std::int64_t>(std::bit_floor(to_bits(std::max<std::int64_t>(1, share / 4))));
}

} // namespace

bool work_sharing::begin(const host_launch& work, int threads) {
    work_ = &work;
    grains_ = (work.size + work.grain - 1) / work.grain;
    chunk_ = 0;
    threads_ = static_cast<int>(std::clamp<std::int64_t>(grains_, 1, threads));
    if (work.unit_seconds == nullptr) return threads_ > 1;

    const double seconds = work.unit_seconds->load(std::memory_order_relaxed) * static_cast<double>(work.size);
    if (seconds >= 0 && seconds < long_seconds * threads_) {
        start_ = clock::now();
        return threads_ > 1;
    }
    chunk_ = choose_chunk(work, threads, seconds);
    threads_ = threads;
    shares_ = std::make_unique<share[]>(to_bits(threads));
    return true;
}

void work_sharing::run(int thread, int team) {
    if (chunk_ > 0) return run_chunks(thread);
    const std::int64_t first = start_of(grains_, thread, team) * work_->grain;
    const std::int64_t last = std::min(work_->size, start_of(grains_, thread + 1, team) * work_->grain);
    if (first < last) work_->task(first, last);
}

void work_sharing::run_chunks(int thread) {
    const clock::time_point start = clock::now();
    const std::int64_t chunks = (work_->size + chunk_ - 1) / chunk_;
    for (int turn = 0; turn < threads_; ++turn) {
        const int owner = (thread + turn) % threads_;
        std::atomic<std::int64_t>& taken = shares_[to_bits(owner)].chunks_taken;
        const std::int64_t first = start_of(chunks, owner, threads_);
        const std::int64_t count = start_of(chunks, owner + 1, threads_) - first;
        // A load leaves the cache line shared, so looking at a finished share costs the other threads nothing.
        while (taken.load(std::memory_order_relaxed) < count)
            if (const std::int64_t next = taken.fetch_add(1, std::memory_order_relaxed); next < count)
                work_->task((first + next) * chunk_, std::min(work_->size, (first + next + 1) * chunk_));
    }
    shares_[to_bits(thread)].busy = clock::now() - start;
}

void work_sharing::end() const {
    if (work_->unit_seconds == nullptr) return;
    clock::duration busy = chunk_ > 0 ? clock::duration{} : (clock::now() - start_) * threads_;
    for (std::size_t k = 0; chunk_ > 0 && k < to_bits(threads_); ++k) busy += shares_[k].busy;
    const float now = std::chrono::duration<float>(busy).count() / static_cast<float>(work_->size);
    // A store would take the cache line from the other threads, so small changes are let go.
    const float before = work_->unit_seconds->load(std::memory_order_relaxed);
    if (now > 1.25F * before || before > 1.25F * now) work_->unit_seconds->store(now, std::memory_order_relaxed);
}

} // namespace orime::detail::openmp
