// The core's records for one device. Callers hold the runtime's lock.
#pragma once

#include "core/lowering/lower.hpp"
#include "core/runtime/backend.hpp"
#include "core/runtime/buffer_pool.hpp"
#include "core/runtime/device_block.hpp"
#include "core/runtime/last_launch.hpp"
#include "core/runtime/present_table.hpp"

#include <map>
#include <set>
#include <unordered_map>

namespace orime::detail {

class device_state {
public:
    device_state(std::string name, std::unique_ptr<backend> driver);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const device_traits& traits() const { return driver_->traits(); }
    [[nodiscard]] const device_properties& properties() const { return properties_; }
    [[nodiscard]] const device_counters& counters() const { return counters_; }
    present_table& present() { return present_; }

    /// False in the child of a fork() for a device whose driver the parent had loaded.
    [[nodiscard]] bool usable() const;
    /// Both throw device_error unless usable().
    backend& driver();
    queue_set& queues();
    /// Only to select one, which calls no driver.
    queue_set& unchecked_queues() { return queues_; }

    void* allocate_pinned(std::size_t bytes);
    void release_pinned(void* memory) noexcept;

    [[nodiscard]] host_side side_of(const void* memory, std::size_t bytes) const;
    /// With pinned memory and a queue of the user's, these return before the copy is made.
    void upload(slot target, const void* source, std::size_t bytes);
    void download(void* target, slot source, std::size_t bytes);
    void count_transfer(direction way, std::int64_t bytes);
    void count_launches(std::size_t count) { counters_.launches += static_cast<std::int64_t>(count); }

    program& kernel_for(const recipe& order, const step* work = nullptr);
    [[nodiscard]] const std::map<recipe, std::unique_ptr<program>>& kernels() const { return kernels_; }

    /// The values of recipe::constants that this kernel has been built with.
    std::set<std::map<int, std::uint64_t>>& shapes_of(const traced_kernel* kernel) { return shapes_[kernel]; }

    last_launch& last_launch_of(const traced_kernel* kernel) { return last_launches_[kernel]; }

    /// A 32-bit integer that is zero between the launches of the current queue.
    slot group_counter();

private:
    friend class device_block;
    void* allocate(std::size_t bytes);
    void release(void* buffer, std::size_t bytes, usage last) noexcept;
    void watch_copy(const void* memory, std::size_t bytes, direction way) const;

    std::string name_;
    std::unique_ptr<backend> driver_;
    int generation_;
    device_properties properties_;
    device_counters counters_;
    queue_set queues_;
    std::map<std::uintptr_t, std::size_t> pinned_; ///< The size at each address.
    present_table present_;
    std::map<recipe, std::unique_ptr<program>> kernels_;
    std::map<const traced_kernel*, std::set<std::map<int, std::uint64_t>>> shapes_;
    std::unordered_map<const traced_kernel*, last_launch> last_launches_;
    buffer_pool pool_;
    std::map<std::size_t, device_block> group_counters_;
};

device_state& default_device();
/// One thread of the host, for loops that are not offloaded. No region is ever on it.
device_state& host_device();
/// The devices found so far. It loads no driver.
std::vector<device_state*> known_devices();

} // namespace orime::detail
