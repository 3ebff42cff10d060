#include "core/runtime/host_threads.hpp"

#include "core/runtime/lock.hpp"
#include "core/runtime/transfer_watch.hpp"

#include <orime/detail/share.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <future>
#include <thread>
#include <vector>

namespace orime::detail {
namespace {

/// Never destroyed: it sleeps until the process ends.
class helper {
public:
    helper() {
        std::thread([this] {
            for (;;) {
                await(state::offered);
                if (claim()) run();
            }
        }).detach();
    }

    std::future<void> offer(std::packaged_task<void()> task) {
        task_ = std::move(task);
        std::future<void> result = task_.get_future();
        enter(state::offered);
        return result;
    }

    /// On a busy host a thread can take milliseconds to wake, so the caller takes back what has not been begun.
    void finish() {
        if (claim()) run();
        await(state::idle);
    }

private:
    enum class state { idle, offered, running };

    bool claim() {
        state expected = state::offered;
        return state_.compare_exchange_strong(expected, state::running);
    }

    void run() {
        task_();
        enter(state::idle);
    }

    void enter(state next) {
        state_ = next;
        state_.notify_all();
    }

    /// Sleeping and waking take as long as copying a few megabytes, so it first looks for a while.
    void await(state wanted) const {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
        while (state_ != wanted && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
        for (state seen = state_; seen != wanted; seen = state_) state_.wait(seen);
    }

    std::packaged_task<void()> task_;
    std::atomic<state> state_ = state::idle;
};

/// A child of fork() has none of its parent's threads.
std::deque<helper>& helpers_of_this_process() {
    static constinit std::deque<helper>* helpers = nullptr;
    static constinit int generation = 0;
    if (helpers == nullptr || generation != fork_generation()) helpers = new std::deque<helper>;
    generation = fork_generation();
    return *helpers;
}

} // namespace

void share_among_host_threads(std::size_t bytes, const std::function<void(std::size_t, std::size_t)>& work) {
    constexpr std::size_t least_share_bytes = std::size_t{1} << 20;
    static const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
    // Half of them fill the bus, unless they also read the memory for a watch.
    const std::size_t most = std::min(cores, transfer_watch::is_on() ? most_host_threads : most_host_threads / 2);
    const std::size_t shares =
        std::clamp<std::size_t>(bytes / least_share_bytes, 1, std::min(most, static_cast<std::size_t>(thread_limit())));
    if (shares == 1) return work(0, 1);
    std::deque<helper>& helpers = helpers_of_this_process();
    while (helpers.size() < shares - 1) helpers.emplace_back();

    std::vector<std::future<void>> results;
    for (std::size_t k = 1; k < shares; ++k)
        results.push_back(helpers[k - 1].offer(std::packaged_task<void()>([&work, k, shares] { work(k, shares); })));
    std::packaged_task<void()> own([&] { work(0, shares); });
    results.push_back(own.get_future());
    own();
    // All must have finished before an exception takes away what they use.
    for (std::size_t k = 1; k < shares; ++k) helpers[k - 1].finish();
    for (std::future<void>& result : results) result.get();
}

} // namespace orime::detail
