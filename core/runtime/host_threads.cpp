#include "core/runtime/host_threads.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <future>
#include <thread>
#include <vector>

namespace orime::detail {
namespace {

/// Sleeping and waking take as long as copying a few megabytes, so it first looks for a while.
void await(const std::atomic<bool>& flag, bool wanted) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
    while (flag != wanted && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    flag.wait(!wanted);
}

/// Never destroyed: it sleeps until the process ends.
class helper {
public:
    helper() {
        std::thread([this] {
            for (;;) {
                await(busy_, true);
                task_();
                set_busy(false);
            }
        }).detach();
    }

    std::future<void> start(std::packaged_task<void()> task) {
        task_ = std::move(task);
        std::future<void> result = task_.get_future();
        set_busy(true);
        return result;
    }
    void finish() const { await(busy_, false); }

private:
    void set_busy(bool busy) {
        busy_ = busy;
        busy_.notify_all();
    }

    std::packaged_task<void()> task_;
    std::atomic<bool> busy_ = false;
};

} // namespace

void share_among_host_threads(std::size_t bytes, const std::function<void(std::size_t, std::size_t)>& work) {
    constexpr std::size_t least_share_bytes = std::size_t{1} << 20;
    static const std::size_t most = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, most_host_threads);
    static auto& helpers = *new std::deque<helper>;
    const std::size_t shares = std::clamp<std::size_t>(bytes / least_share_bytes, 1, most);
    if (shares == 1) return work(0, 1);
    while (helpers.size() < shares - 1) helpers.emplace_back();

    std::vector<std::future<void>> results;
    for (std::size_t k = 1; k < shares; ++k)
        results.push_back(helpers[k - 1].start(std::packaged_task<void()>([&work, k, shares] { work(k, shares); })));
    std::packaged_task<void()> own([&] { work(0, shares); });
    results.push_back(own.get_future());
    own();
    // All must have finished before an exception takes away what they use.
    for (std::size_t k = 1; k < shares; ++k) helpers[k - 1].finish();
    for (std::future<void>& result : results) result.get();
}

} // namespace orime::detail
