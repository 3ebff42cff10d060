// Shares one launch among a team of threads.
//
// Each thread has an equal, contiguous share, so that it meets the same memory in loop after loop. If the launch is
// long and may be uneven, threads take their shares in chunks, and one that has finished takes chunks from the others.
#pragma once

#include "core/runtime/device/launch.hpp"

#include <chrono>

namespace orime::detail::openmp {

class work_sharing {
public:
    /// Prepares for a launch, and returns false if it should run on one thread: run(0, 1) then does it all.
    bool begin(const host_launch& work, int threads);
    /// Each thread of the team calls this once.
    void run(int thread, int team);
    /// Notes how long the launch took. One thread calls it, after all have finished.
    void end() const;

private:
    using clock = std::chrono::steady_clock;
    struct alignas(64) share {
        std::atomic<std::int64_t> chunks_taken = 0;
        clock::duration busy = {};
    };

    void run_chunks(int thread);

    const host_launch* work_ = nullptr;
    std::int64_t grains_ = 0;
    std::int64_t chunk_ = 0; ///< It is 0 if each thread runs its own share whole.
    int threads_ = 1;
    clock::time_point start_;
    std::unique_ptr<share[]> shares_;
};

} // namespace orime::detail::openmp
