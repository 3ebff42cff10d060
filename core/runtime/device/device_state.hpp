// Holds the state of one device: its backend, queues, memory pool, planner and counters.
// Members that call the backend release the runtime's lock meanwhile, and throw device_error after fork().
#pragma once

#include "core/runtime/device/planner.hpp"

#include <map>

namespace orime::detail {

enum class direction { to_device, to_host };

class device_state {
public:
    device_state(std::string name, std::unique_ptr<backend> owned);

    [[nodiscard]] const std::string& name() const { return driver_.name(); }
    [[nodiscard]] const device_traits& traits() const { return driver_.traits(); }
    [[nodiscard]] const std::string& limitation() const {
        return *unlocked([&] { return &driver_->limitation(); });
    }
    [[nodiscard]] const device_properties& properties() const { return properties_; }
    [[nodiscard]] const device_counters& counters() const { return counters_; }
    [[nodiscard]] queue_set& queues() { return queues_; }
    [[nodiscard]] detail::planner& planner() { return *planner_; }

    /// Returns false in the child of a fork() if the parent had loaded this device's driver.
    [[nodiscard]] bool usable() const { return driver_.usable(); }
    void require_usable() const { driver_.require_usable(); }

    [[nodiscard]] device_block allocate(std::size_t bytes) { return {pool_, bytes}; }
    /// The caller does not hold the lock.
    void call_as_current(const std::function<void()>& function) const { driver_->call_as_current(function); }

    void* allocate_pinned(std::size_t bytes);
    void release_pinned(void* memory) noexcept;
    [[nodiscard]] host_side side_of(const void* memory, std::size_t bytes) const;

    std::unique_ptr<program> build(const ir::kernel& kernel);

    /// Calls commands(queue) with the current queue, and without the lock.
    template <std::invocable<command_queue&> Commands>
    decltype(auto) call(const Commands& commands) {
        command_queue& queue = queues_.commands();
        return unlocked([&] { return commands(queue); });
    }
    void zero(kernel_arg target, std::size_t bytes) {
        call([&](command_queue& queue) { queue.zero(target, bytes); });
    }
    void submit(const launch& work) {
        call([&](command_queue& queue) { queue.submit(work); });
    }
    void wait() {
        call([](command_queue& queue) { queue.wait(); });
    }
    /// With pinned memory on an orime::queue, these two may return before the copy completes.
    void upload(kernel_arg target, const void* source, std::size_t bytes);
    void download(void* target, kernel_arg source, std::size_t bytes);
    /// Returns the addresses that the latest of such downloads write. Those that were waited for are complete.
    [[nodiscard]] const std::vector<partial_use>& overlapped_downloads() const { return overlapped_downloads_; }

    void count_transfer(direction way, std::int64_t bytes);
    void count_launches(std::size_t count) { counters_.launches += static_cast<std::int64_t>(count); }

private:
    driver driver_;
    device_properties properties_;
    device_counters counters_;
    queue_set queues_;
    buffer_pool pool_;
    std::map<std::uintptr_t, std::size_t> pinned_; ///< It maps each allocation's address to its size.
    std::vector<partial_use> overlapped_downloads_;
    std::unique_ptr<detail::planner> planner_;
};

/// Returns a running total over all devices, from which reports take differences.
std::int64_t bytes_copied_by_this_thread();

} // namespace orime::detail
